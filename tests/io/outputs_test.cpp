#include "sketchwarp/error.hpp"
#include "sketchwarp/write.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sketchwarp {

TEST_CASE("A user of the library may replace a file that was read before, but not within one conversion") {
    const testing::ScratchFolder folder;
    const auto path = folder.write("two.ts", "@classLabel true a b\n@data\n1,2:a\n3,4:b\n");

    CHECK_THROWS_AS(convert(path, folder.path() / "new/../two.ts", {.limit = 1}), UsageError);
    CHECK_THROWS_AS(convert(folder.path(), folder.path() / "all.tsv"), UsageError);
    CHECK(read_dataset(path).size() == 2);

    write_dataset(read_dataset(path, {.limit = 1}), path);
    CHECK(read_dataset(path).size() == 1);
}

}  // namespace sketchwarp
