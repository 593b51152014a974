// Prints the lines of baseline.txt. Types are spelt as on 64-bit Linux.
#include <cxxabi.h>
#include <iostream>
#include <string>
#include <typeinfo>

// By way of a template, as some of the types are incomplete.
template <class T> struct of {};
template <class T> std::string spell() {
    const std::string name = abi::__cxa_demangle(typeid(of<T>).name(), nullptr, nullptr, nullptr);
    return name.substr(sizeof "of", name.size() - sizeof "of<");
}

#define MACRO(name) std::cout << #name "\n"
#define VALUE(name) std::cout << #name " = " << name << '\n'
#define TYPE(name) std::cout << #name ": " << spell<__typeof__(name)>() << '\n'
#define FIELD(type, name)                                                                          \
    std::cout << #type "." #name ": " << spell<decltype(type::name)>() << " at "                   \
              << offsetof(type, name) << '\n'
