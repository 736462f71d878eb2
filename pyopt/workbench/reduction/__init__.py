"""`--reduce`: the smallest module that can be found for which a test still holds."""
