// Whether a type can really be copied.
//
// std::is_copy_constructible says yes for a vector of unique_ptr, and for whatever holds one,
// though the copy does not compile. So this looks inside what it can, and believes the rest.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

namespace nextev::detail {

template <class... Types> struct type_list {};

// A class that derives from a container has the container's swap, which takes a container.
template <class C> using if_own_swap = decltype(static_cast<void (C::*)(C &)>(&C::swap));

// The parts that a standard class copies. Some classes are known by their shape, since their
// headers would bring names such as `queue` into programs that have their own. An iterator, a view
// or a class that derives from a container has another shape, and may well be copyable.
template <class T> auto parts(type_list<std::optional<T>>) -> type_list<T>;
template <class A, class B> auto parts(type_list<std::pair<A, B>>) -> type_list<A, B>;
template <class... Ts> auto parts(type_list<std::tuple<Ts...>>) -> type_list<Ts...>;
template <class T, std::size_t size>
auto parts(type_list<std::array<T, size>>) -> std::enable_if_t<size != 0, type_list<T>>;
// A container.
template <template <class...> class C, class... Ts, class = if_own_swap<C<Ts...>>>
auto parts(type_list<C<Ts...>>)
    -> std::enable_if_t<(std::is_same_v<Ts, typename C<Ts...>::allocator_type> || ...),
                        type_list<typename C<Ts...>::value_type>>;
// A queue or a stack.
template <template <class...> class C, class T, class Inner, class... Rest,
          class = if_own_swap<C<T, Inner, Rest...>>>
auto parts(type_list<C<T, Inner, Rest...>>)
    -> std::enable_if_t<std::is_same_v<Inner, typename C<T, Inner, Rest...>::container_type>,
                        type_list<Inner>>;
// A variant.
template <template <class...> class C, class... Ts,
          class = std::enable_if_t<std::is_same_v<decltype(&C<Ts...>::valueless_by_exception),
                                                  bool (C<Ts...>::*)() const noexcept>>>
auto parts(type_list<C<Ts...>>) -> type_list<Ts...>;

template <class T, class = void> constexpr bool has_parts = false;
template <class T>
constexpr bool has_parts<T, std::void_t<decltype(detail::parts(type_list<T>()))>> = true;

// Whether T claims a copy that it cannot make. `Outer` are the types that are being looked into
// already, which a tree meets again.
template <class T, class... Outer> constexpr bool feigns_copy();

// Stands for any member of an aggregate. Its conversions are private, so that the constructors of a
// member such as an optional do not take it. If it is `strict`, becoming a member that feigns its
// copy may throw. That is worked out only for the conversion that is chosen, and so never for a
// type that is no member.
template <bool strict, class... Outer> class any_member {
    template <class U> static constexpr bool refuses() {
        if constexpr (strict)
            return feigns_copy<std::remove_cv_t<U>, Outer...>();
        else
            return false;
    }
    template <class U, std::size_t = sizeof(U)> operator U() &&noexcept(!refuses<U>());
    template <class U> operator U &() const &noexcept;

    any_member(const any_member &) = delete;
    template <std::size_t> static any_member make() noexcept;

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wmissing-braces"
#pragma clang diagnostic ignored "-Wmissing-field-initializers"
#endif
    template <class T, std::size_t... each, class = decltype(T{make<each>()...})>
    static std::true_type fill(std::index_sequence<each...>);
    template <class T, std::size_t... each>
    static constexpr bool fill_without_throwing(std::index_sequence<each...>) {
        return noexcept(T{make<each>()...});
    }
#ifdef __clang__
#pragma clang diagnostic pop
#endif
    template <class T> static std::false_type fill(...);

public:
    // Whether T can be made from this many. Each element of an array counts as a member.
    template <class T, std::size_t count> static constexpr bool fills() {
        return decltype(fill<T>(std::make_index_sequence<count>()))::value;
    }
    template <class T, std::size_t count> static constexpr bool fills_without_throwing() {
        return fill_without_throwing<T>(std::make_index_sequence<count>());
    }
};

// How many members T has, given that it has at least `count`. It gives up after a few thousand.
template <class T, std::size_t count, std::size_t step = 1, bool is_rising = true>
constexpr std::size_t count_members() {
    if constexpr (step == 0 || count > 4000)
        return count;
    else if constexpr (any_member<false>::fills<T, count + step>())
        return count_members<T, count + step, (is_rising ? step * 2 : step / 2), is_rising>();
    else
        return count_members<T, count, step / 2, false>();
}

// Few structs have more, and count_members goes on from here for those.
inline constexpr std::size_t usual_members = 48;

// It counts down, since a member that is left out needs a default, which it may not have.
template <class T, std::size_t most, class... Outer> constexpr bool has_feigning_member() {
    if constexpr (most == 0) {
        return false;
    } else if constexpr (any_member<false>::fills<T, most>()) {
        constexpr std::size_t count = count_members<T, most>();
        return any_member<false>::fills_without_throwing<T, count>() &&
               !any_member<true, T, Outer...>::template fills_without_throwing<T, count>();
    } else {
        return has_feigning_member<T, most - 1, Outer...>();
    }
}

template <class T, class... Outer> constexpr bool can_copy() {
    return std::is_copy_constructible_v<T> && !feigns_copy<std::remove_cv_t<T>, Outer...>();
}

template <class... Outer, class... Parts> constexpr bool can_copy_all(type_list<Parts...>) {
    return (can_copy<std::remove_all_extents_t<Parts>, Outer...>() && ...);
}

template <class T, class... Outer> constexpr bool feigns_copy() {
    if constexpr (!std::is_class_v<T> || (std::is_same_v<T, Outer> || ...))
        return false;
    else if constexpr (!std::is_copy_constructible_v<T> ||
                       std::is_trivially_copy_constructible_v<T>)
        return false;
    else if constexpr (has_parts<T>)
        return !can_copy_all<T, Outer...>(decltype(detail::parts(type_list<T>()))());
    else if constexpr (std::is_aggregate_v<T>)
        return has_feigning_member<T, usual_members, Outer...>();
    else
        return false;
}

} // namespace nextev::detail
