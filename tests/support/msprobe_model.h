#pragma once

#include "tests/support/temp_folder.h"

#include <fmt/format.h>

namespace dumpscope::test {

/// A step of level `mix`: a linear layer and a masked fill inside two layers, their gradients, and an update.
/// tests/data/version-1-msprobe.dscope was made from it by release 0.1.0.
inline void writeMsprobeModel(const TempFolder& folder) {
    const std::string tensor =
        R"({"type": "torch.Tensor", "dtype": "torch.float32", "shape": [2], "Max": 2, "Min": 1, "Mean": 1.5, "Norm": 2.2})";
    folder.write("step0/rank0/dump.json",
                 fmt::format(R"({{"task": "statistics", "level": "mix", "framework": "pytorch", "data": {{
"Functional.linear.0.forward": {{"input_args": [{0}, {0}, null], "output": [{0}]}},
"Module.layers.1.fc.Linear.forward.0": {{"input_args": [{0}], "parameters": {{"weight": {0}}}, "output": [{0}]}},
"Tensor.masked_fill_.0.forward": {{"input_args": [{0}, {0}, {{"type": "float", "value": -Infinity}}], "output": [{0}]}},
"Module.layers.1.Block.forward.0": {{"input_args": [{0}], "output": [{0}]}},
"Tensor.__rtruediv__.0.forward": {{"input_args": [{0}, {0}], "output": [{0}]}},
"Torch.add.0.forward": {{"input_args": [{0}, {0}], "input_kwargs": {{"out": {0}}}, "output": [{0}]}},
"Module.layers.10.Block.forward.0": {{"input_args": [{0}], "output": [{0}]}},
"Functional.linear.0.backward": {{"input": [{0}], "output": [{0}, {0}]}},
"Module.layers.1.fc.Linear.parameters_grad.0": {{"weight": [{0}]}},
"Tensor.mul_.0.forward": {{"input_args": [{0}, {{"type": "float", "value": 0.5}}], "output": [{0}]}}}}}})",
                             tensor));
    folder.write("step0/rank0/construct.json", R"({
"Functional.linear.0.forward": "Module.layers.1.fc.Linear.forward.0",
"Module.layers.1.fc.Linear.forward.0": "Module.layers.1.Block.forward.0",
"Tensor.masked_fill_.0.forward": "Module.layers.1.Block.forward.0",
"Tensor.__rtruediv__.0.forward": "Module.layers.10.Block.forward.0",
"Functional.linear.0.backward": "Module.layers.10.Block.backward.0",
"Tensor.mul_.0.forward": "optimizer"})");
    folder.write(
        "step0/rank0/stack.json",
        R"json({"Functional.linear.0.forward": ["File model.py, line 7, in forward, \n y = self.fc(x)"]})json");
}

} // namespace dumpscope::test
