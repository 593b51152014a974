// A refusal whose status alone would not tell the user what to mend.
#pragma once

#include "../error.hpp"

#include <string>

namespace nextev::detail {

class explained : public error {
public:
    explained(nextev_status why, const std::string &text) : error(why), text_(text) {}
    const char *what() const noexcept override { return text_.what(); }

private:
    // Unlike a string, it can be copied with no memory.
    std::runtime_error text_;
};

NEXTEV_DETAIL_BEGIN_THROWS

// Does as `fail`. The pieces of the text are joined only here, so that a caller has no string.
template <class... Pieces>
NEXTEV_DETAIL_COLD void fail_because(nextev_status status, [[maybe_unused]] Pieces... pieces) {
#ifdef NEXTEV_DETAIL_EXCEPTIONS
    if (!handler.load()) throw explained(status, (std::string() += ... += pieces));
#endif
    fail(status);
}

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
