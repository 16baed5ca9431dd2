#pragma once

namespace dumpscope {

/// For a long-lived process with many threads, each of which would otherwise keep the large blocks that it has freed.
void returnLargeBlocksToSystem();

} // namespace dumpscope
