find_package(PkgConfig REQUIRED)
pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET nettle>=3.8 hogweed)

file(GLOB parts CONFIGURE_DEPENDS model/*.cpp model/engines/*.cpp model/isa/*.cpp)
list(FILTER parts EXCLUDE REGEX "/api.cpp$")
add_library(model OBJECT ${parts})
set_target_properties(model PROPERTIES POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION ON)
target_compile_features(model PUBLIC cxx_std_20)
target_include_directories(model PUBLIC model model/include ${PROJECT_SOURCE_DIR}/runtime/include)
target_link_libraries(model PUBLIC PkgConfig::NETTLE)
# Parsing these would take most of the build's time.
target_precompile_headers(model PRIVATE <algorithm> <deque> <fstream> <functional> <map> <memory>
                          <optional> <set> <span> <sstream> <unordered_map> <vector>)

add_library(sealmodel SHARED model/api.cpp)
set_target_properties(sealmodel PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
target_link_libraries(sealmodel PRIVATE model)

# Engine plugins link against the model, whose own calls still bind directly.
set_target_properties(model PROPERTIES CXX_VISIBILITY_PRESET default)
target_compile_options(model PRIVATE -fno-semantic-interposition)
# Vectorising pairs of counters only delays the stores that the next entry reads.
target_compile_options(model PUBLIC -fno-slp-vectorize)
target_link_options(sealmodel PRIVATE -Wl,-Bsymbolic-functions)
