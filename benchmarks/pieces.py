"""What the generators share. In a pattern, `$n` is a step's number, `$m` the next one's, and `$k` a small one."""


def steps(count, pattern):
    return [pattern.replace("$n", str(n)).replace("$m", str(n + 1)).replace("$k", str(n % 7)) for n in range(count)]


def lines(count, *patterns):
    return "".join(steps(count, "\n".join(patterns) + "\n"))


def listed(count, pattern):
    return ", ".join(steps(count, pattern))


def function(arguments, body, values, types, name="@main"):
    return f"func.func {name}({arguments}) -> ({types}) {{\n{body}return {values} : {types}\n}}\n"


def chain(count, type_, *patterns, arguments="", prologue=""):
    """A function that takes `%v0`, and in which each step makes `%v$m` of `%v$n`."""
    signature = ", ".join(filter(None, [f"%v0: {type_}", arguments]))
    return function(signature, prologue + lines(count, *patterns), f"%v{count}", type_)


def fan(count, type_, *patterns, arguments="", prologue=""):
    """A function that returns the `%v$n` of every step."""
    return function(arguments, prologue + lines(count, *patterns), listed(count, "%v$n"), listed(count, type_))
