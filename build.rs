//! Under the `_header` feature, generates the C header that the tests compare with the committed one.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "_header")]
    generate_header();
}

#[cfg(feature = "_header")]
fn generate_header() {
    println!("cargo::rerun-if-changed=src/ffi");
    let mut config = cbindgen::Config::from_file("src/ffi/cbindgen.toml").expect("a valid config");
    config.after_includes = Some(format!(
        "\n/// The first number of this header's version.\n#define NEXTEV_VERSION_MAJOR {}\n\
         /// The second number.\n#define NEXTEV_VERSION_MINOR {}\n\
         /// The third number.\n#define NEXTEV_VERSION_PATCH {}\n\
         /// This header's version, as text.\n#define NEXTEV_VERSION \"{}\"\n{}",
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
        env!("CARGO_PKG_VERSION"),
        config.after_includes.unwrap_or_default(),
    ));
    let out = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/ffi/mod.rs")
        .generate()
        .expect("cbindgen can read src/ffi")
        .write(&mut header);
    // Every struct has a typedef, so only that needs the keyword.
    let header = String::from_utf8_lossy(&header)
        .replace("struct nextev_", "nextev_")
        .replace("typedef nextev_", "typedef struct nextev_");
    std::fs::write(std::path::Path::new(&out).join("nextev.h"), header)
        .expect("a writable OUT_DIR");
}
