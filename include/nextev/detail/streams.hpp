// Saving to streams: an object's state, and then a block of the user's values. docs/format.md has
// the layout.
#pragma once

#include "calls.hpp"

#include <istream>
#include <ostream>
#include <sstream>

namespace nextev::detail {

template <class T>
using same_size_integer = std::conditional_t<
    sizeof(T) == 1, std::uint8_t,
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

// Numbers and enumerations go as their little-endian bytes. Public signatures name this class, so
// it has the same name without exceptions.
template <class T> struct as_number {
    static_assert((std::is_arithmetic_v<T> || std::is_enum_v<T>)&&sizeof(T) <= 8,
                  "only numbers are saved unaided: pass a function that writes or reads a value");

    NEXTEV_DETAIL_THROWS void operator()(std::ostream &out, T value) const {
        same_size_integer<T> bits;
        std::memcpy(&bits, &value, sizeof value);
        char bytes[sizeof value];
        for (std::size_t i = 0; i < sizeof value; i++)
            bytes[i] = char(std::uint64_t(bits) >> 8 * i);
        out.write(bytes, sizeof bytes);
    }
    NEXTEV_DETAIL_THROWS T operator()(std::istream &in) const {
        unsigned char bytes[sizeof(T)] = {};
        in.read(reinterpret_cast<char *>(bytes), sizeof bytes);
        std::uint64_t all = 0;
        for (std::size_t i = 0; i < sizeof bytes; i++) all |= std::uint64_t(bytes[i]) << 8 * i;
        const auto bits = same_size_integer<T>(std::is_same_v<T, bool> ? all != 0 : all);
        T value;
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }
};

NEXTEV_DETAIL_BEGIN_THROWS

template <class Save, class Handle>
std::ostream &write_state(std::ostream &out, Save save, const Handle *handle) {
    std::size_t size = 0;
    const nextev_status asked = save(handle, nullptr, 0, &size);
    std::string bytes(size, '\0');
    if (!check(asked == NEXTEV_FULL ? save(handle, bytes.data(), size, nullptr) : asked))
        out.setstate(std::ios::failbit);
    return out.write(bytes.data(), std::streamsize(size));
}

// `write` is given a stream, and writes all `count` values to it.
template <class Save, class Handle, class Write>
std::ostream &write_with_items(std::ostream &out, Save save, const Handle *handle,
                               std::size_t count, Write write) {
    std::ostringstream items;
    as_number<std::uint32_t>()(items, std::uint32_t(count));
    write(items);
    if (!items) out.setstate(std::ios::failbit);
    const std::string block = items.str();
    as_number<std::uint64_t>()(write_state(out, save, handle), block.size());
    out.write(block.data(), std::streamsize(block.size()));
    as_number<std::uint32_t>()(out, nextev_checksum(block.data(), block.size()));
    return out;
}

// Appends up to `count` bytes, and takes memory only for those that come.
inline void read_more(std::istream &in, std::string &bytes, std::uint64_t count) {
    for (char piece[4096]; count > 0 && in; count -= std::uint64_t(in.gcount())) {
        in.read(piece, std::streamsize(count < sizeof piece ? count : sizeof piece));
        bytes.append(piece, std::size_t(in.gcount()));
    }
}

// Reads just one object's bytes, so that another's may follow. The library judges them.
inline std::string read_state(std::istream &in) {
    constexpr std::size_t length_at = 12;
    constexpr std::size_t header_size = 20;
    std::string bytes;
    read_more(in, bytes, header_size);
    if (bytes.size() < header_size) return bytes;
    std::istringstream field(bytes.substr(length_at));
    const std::uint64_t length = as_number<std::uint64_t>()(field);
    if (length > header_size) read_more(in, bytes, length - header_size);
    return bytes;
}

// For a calendar's state that the library has vouched for.
inline std::uint32_t count_series(const std::string &state) {
    // The last field before the generations, in docs/format.md.
    constexpr std::size_t series_at = 94;
    std::istringstream field(state.substr(series_at, sizeof(std::uint32_t)));
    return as_number<std::uint32_t>()(field);
}

template <class Load, class Handle> bool load_state(std::istream &in, Load load, Handle *handle) {
    const std::string bytes = read_state(in);
    return check(load(handle, bytes.data(), bytes.size()));
}

// Reads a state into `state`, and calls `read` once for each value that follows it. `read` sees no
// byte before the library and the checksum have vouched for them all.
template <class Load, class Handle, class Read>
nextev_status read_with_items(std::istream &in, Load load, Handle *handle, std::string &state,
                              Read read) {
    if (!handle) return NEXTEV_INVALID_ARGUMENT;
    state = read_state(in);
    // Values that are missing are the last thing that the library looks at.
    const nextev_status verdict = load(handle, state.data(), state.size(), nullptr, 1);
    if (verdict != NEXTEV_INVALID_ARGUMENT) return verdict;
    const std::uint64_t length = as_number<std::uint64_t>()(in);
    std::string block;
    read_more(in, block, length);
    const std::uint32_t checksum = as_number<std::uint32_t>()(in);
    if (!in || checksum != nextev_checksum(block.data(), block.size())) return NEXTEV_DAMAGED;
    std::istringstream items(block);
    const std::uint32_t count = as_number<std::uint32_t>()(items);
    // The state has several bytes for each value, so this holds memory in proportion to the input.
    if (count > state.size()) return NEXTEV_DAMAGED;
    for (std::uint32_t i = 0; i < count && items; i++) read(items);
    return items && items.peek() == std::istringstream::traits_type::eof() ? NEXTEV_OK
                                                                           : NEXTEV_DAMAGED;
}

template <class Entity, class Save, class Handle, class Write>
std::ostream &save_entities(std::ostream &out, Save save, const Handle *handle,
                            const std::vector<Entity> &entities, Write &write) {
    return write_with_items(out, save, handle, entities.size(), [&](std::ostream &items) {
        for (const Entity &entity : entities) write(items, entity);
    });
}

template <class Entity, class Load, class Handle, class Read>
bool load_entities(std::istream &in, Load load, Handle *handle, Read &read) {
    std::string state;
    std::vector<void *> words;
    const auto read_one = [&](std::istream &items) {
        words.push_back(to_word<Entity>(read(items)));
    };
    if (!check(read_with_items(in, load, handle, state, read_one))) return false;
    const nextev_status status =
        load(handle, state.data(), state.size(), words.data(), words.size());
    return check(status == NEXTEV_NOT_FOUND ? NEXTEV_DAMAGED : status);
}

NEXTEV_DETAIL_END_THROWS

} // namespace nextev::detail
