"""`--lower-to-loops`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pyopt.conversions.affine_to_scf import LowerAffine
from pyopt.conversions.elementwise_to_linalg import ConvertElementwiseToLinalg
from pyopt.conversions.levels import LOOP_LEVEL
from pyopt.conversions.linalg_aggregates import DecomposeAggregateOps
from pyopt.conversions.linalg_to_loops import ConvertLinalgToLoops
from pyopt.conversions.ml_program_to_memref import ConvertMLProgramToMemRef
from pyopt.conversions.stablehlo_to_linalg.legalize import StablehloLegalizeToLinalg
from pyopt.conversions.tf_to_stablehlo.pipeline import TFToStableHLO
from pyopt.conversions.tm_tensor_to_linalg import TMTensorToLinalg
from pyopt.passes.buffers.deallocation import BufferDeallocationPipeline
from pyopt.passes.buffers.empty_tensors import EliminateEmptyTensors
from pyopt.passes.buffers.one_shot import OneShotBufferize
from pyopt.passes.buffers.to_memref import ConvertBufferizationToMemRef
from pyopt.passes.core.canonicalize import Canonicalize
from pyopt.passes.core.cse import CSE
from pyopt.passes.core.inline import Inline
from pyopt.passes.core.require_dialects import RequireDialects
from pyopt.passes.linalg.fuse_elementwise import FuseElementwiseOps
from pyopt.pipeline.manager import Pipeline
from pyopt.pipeline.named import NamedPipeline
from pyopt.pipeline.passes import Pass, option


@dataclass(frozen=True, kw_only=True)
class LowerToLoops(NamedPipeline):
    """Take TensorFlow, StableHLO or `linalg` to loops on buffers, which are freed."""

    name = "lower-to-loops"
    preserve_arguments: bool = option(True, help="Write to no buffer that a caller gives for a tensor.")

    def steps(self) -> Sequence[Pass | Pipeline]:
        return [*self._steps_to_loops(), RequireDialects(only=LOOP_LEVEL)]

    def _steps_to_loops(self) -> Sequence[Pass | Pipeline]:
        """Inlining lets ops fuse across calls. Buffers are freed before loops are made, while there are fewer ops.

        A program without tensors manages its own buffers. It may return an argument, or keep only an address.
        """
        bufferize = OneShotBufferize(
            bufferize_function_boundaries=True,
            function_boundary_type_conversion="identity-layout-map",
            preserve_arguments=self.preserve_arguments,
        )
        return [
            Pipeline(TFToStableHLO(), anchor="if-tf"),
            Pipeline(Inline(), anchor="if-stablehlo"),
            StablehloLegalizeToLinalg(),
            Pipeline(TMTensorToLinalg(), anchor="if-tm_tensor"),
            Pipeline(ConvertMLProgramToMemRef(), anchor="if-ml_program"),
            RequireDialects(none_of=("stablehlo", "chlo", "mhlo", "torch", "tosa", "tm_tensor", "ml_program")),
            ConvertElementwiseToLinalg(),
            DecomposeAggregateOps(),
            Pipeline(FuseElementwiseOps(), Canonicalize(), CSE(), EliminateEmptyTensors(), anchor="if-linalg"),
            Pipeline(bufferize, BufferDeallocationPipeline(), anchor="if-tensor"),
            ConvertBufferizationToMemRef(),
            ConvertLinalgToLoops(),
            LowerAffine(),
            Canonicalize(),
            CSE(),
        ]
