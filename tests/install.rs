//! Each way of depending on nextev, from outside the checkout.

mod support;

use std::fs::write;
use support::*;

const MM1_TARGETS: &str = "
    add_executable(shared mm1.c)
    target_link_libraries(shared nextev::nextev m)
    add_executable(static mm1.c)
    target_link_libraries(static nextev::nextev_static m)";

fn build_with_cmake(directory: &std::path::Path, getting_nextev: &str, options: &str) {
    let start = "cmake_minimum_required(VERSION 3.18)\nproject(user C)";
    write(directory.join("CMakeLists.txt"), format!("{start}\n{getting_nextev}{MM1_TARGETS}\n"))
        .unwrap();
    shell(
        directory,
        &format!("unset CARGO_TARGET_DIR; cmake -B user {options}; cmake --build user"),
    );
    assert_laws_figures(&shell(directory, "user/shared"));
    assert_laws_figures(&shell(directory, "user/static"));
}

#[test]
#[ignore = "needs CMake and pkg-config"]
fn cmake_installs_a_copy_that_can_be_moved() {
    let copy = clean_copy();
    let run = |script: &str| shell(copy.path(), script);
    run("cmake -S nextev/bindings/c -B build; cmake --build build
         cmake --install build --prefix first
         cp nextev/bindings/c/examples/mm1.c .
         mv first moved; rm -rf nextev build");
    assert!(run("readelf -d moved/lib/libnextev.so").contains("soname: [libnextev.so.0]"));
    assert_eq!(run("ls moved/include"), "nextev\nnextev.h\nnextev.hpp\n");
    assert_has_licences(&copy.path().join("moved/share/licenses/nextev"));

    let pkg_config = "PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config nextev";
    assert_eq!(run(&format!("{pkg_config} --modversion")).trim(), env!("CARGO_PKG_VERSION"));
    assert_laws_figures(&run(&format!(
        "cc mm1.c $({pkg_config} --cflags --libs) -lm; LD_LIBRARY_PATH=moved/lib ./a.out"
    )));
    assert_laws_figures(&run(&format!(
        "cc -static mm1.c $({pkg_config} --static --cflags --libs); ./a.out"
    )));
    build_with_cmake(
        copy.path(),
        "find_package(nextev 0.1 REQUIRED)",
        "-DCMAKE_PREFIX_PATH=$PWD/moved",
    );

    let old = "cmake_minimum_required(VERSION 3.18)\nproject(old CXX)\nset(CMAKE_CXX_STANDARD 11)
        find_package(nextev REQUIRED)\nadd_executable(old old.cpp)\ntarget_link_libraries(old nextev::nextev)";
    write(copy.path().join("CMakeLists.txt"), old).unwrap();
    let source = "#include <nextev.h>\nstatic_assert(__cplusplus == 201103, \"\");\nint main() { return !nextev_version(); }";
    write(copy.path().join("old.cpp"), source).unwrap();
    run("cmake -B old -DCMAKE_PREFIX_PATH=$PWD/moved; cmake --build old; old/old");
}

#[test]
#[ignore = "needs CMake"]
fn cmake_fetches_it_from_git() {
    let copy = clean_copy();
    shell(copy.path(), "cp nextev/bindings/c/examples/mm1.c .");
    let fetch = "
        include(FetchContent)
        FetchContent_Declare(nextev GIT_REPOSITORY file://${CMAKE_SOURCE_DIR}/nextev GIT_TAG main
                             SOURCE_SUBDIR bindings/c)
        FetchContent_MakeAvailable(nextev)";
    build_with_cmake(copy.path(), fetch, "");
}

#[test]
fn cargo_takes_it_from_git_and_from_its_package() {
    let copy = clean_copy();
    shell(copy.path(), "cargo new --vcs none user; (cd nextev; cargo package --no-verify --target-dir target)
                        mkdir packaged; tar -C packaged --strip 1 -xf nextev/target/package/*.crate");
    assert_has_licences(&copy.path().join("packaged"));
    let main = "fn main() {
        let mut calendar = nextev::Calendar::new().unwrap();
        for time in [3, 1, 2] { calendar.post(time, 0, ()).unwrap(); }
        calendar.run(|_, event| print!(\"{}\", event.time)).unwrap();
    }";
    write(copy.path().join("user/src/main.rs"), main).unwrap();
    for source in ["--git file://$PWD/../nextev", "--path ../packaged"] {
        let script = format!(
            "unset CARGO_TARGET_DIR; cd user; cargo add nextev {source}; cargo run; cargo remove nextev"
        );
        assert_eq!(shell(copy.path(), &script), "123");
    }
}
