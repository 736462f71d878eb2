"""`--tf-to-stablehlo`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pyopt.conversions.tf_to_stablehlo.legalize import LegalizeTF
from pyopt.passes.core.canonicalize import Canonicalize
from pyopt.passes.core.cse import CSE
from pyopt.passes.core.inline import Inline
from pyopt.passes.core.require_dialects import RequireDialects
from pyopt.passes.core.symbol_dce import SymbolDCE
from pyopt.passes.tf.control_flow_to_regions import FunctionalControlFlowToRegions
from pyopt.passes.tf.decompose_lists import TensorListOpsDecomposition
from pyopt.passes.tf.decompose_resource_ops import DecomposeResourceOps
from pyopt.passes.tf.executor_to_functional import ExecutorToFunctional
from pyopt.passes.tf.functionalize import FunctionalizeControlFlow
from pyopt.passes.tf.global_tensors import FreezeGlobalTensors, OptimizeGlobalTensors
from pyopt.passes.tf.globals_to_ml_program import LowerGlobalsToMLProgram
from pyopt.passes.tf.graph_pruning import GraphPruning
from pyopt.passes.tf.refine_arguments import RequireStaticArguments
from pyopt.passes.tf.resource_lifting import PromoteResourcesToArgs, PromoteVarHandlesToArgs, ResourceOpLifting
from pyopt.passes.tf.shape_inference import ShapeInference
from pyopt.passes.tf.strip_attributes import StripDeviceAttributes, StripNoinlineAttribute
from pyopt.pipeline.named import NamedPipeline
from pyopt.pipeline.passes import Pass


@dataclass(frozen=True, kw_only=True)
class TFToStableHLO(NamedPipeline):
    """Take an imported graph to StableHLO. Variables become arguments and results, and lists tensors."""

    name = "tf-to-stablehlo"

    def steps(self) -> Sequence[Pass]:
        """Inlining comes before inference, so that each call has shapes of its own. Each fold may tell more shapes."""
        infer = ShapeInference(make_constants=True), Canonicalize()
        return [
            GraphPruning(),
            FunctionalizeControlFlow(),
            ExecutorToFunctional(),
            OptimizeGlobalTensors(),
            FreezeGlobalTensors(allow_mutable_tensors=True),
            StripDeviceAttributes(),
            FunctionalControlFlowToRegions(),
            StripNoinlineAttribute(),
            Inline(),
            SymbolDCE(),
            PromoteVarHandlesToArgs(),
            *infer,
            DecomposeResourceOps(),
            ResourceOpLifting(),
            PromoteResourcesToArgs(),
            *infer,
            RequireStaticArguments(),
            TensorListOpsDecomposition(),
            *infer,
            LowerGlobalsToMLProgram(),
            CSE(),
            LegalizeTF(),
            Canonicalize(),
            CSE(),
            RequireDialects(none_of=("tf", "tf_device", "tf_executor", "tf_saved_model")),
        ]
