#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <thread>

#include "core/store/examples.h"
#include "tests/support/scratch_folder.h"

namespace outvote {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class StoreTest : public testing::Test {
 protected:
  Store open(Store::Access access = Store::Access::create) const { return {folder.path(), access}; }

  /// The refusal to open the store, which must leave it as it is.
  std::string refusal() const {
    const Bytes before = read_file(folder.path() / "outvote.db");
    std::string message = error_of([&] { open(); });
    EXPECT_EQ(read_file(folder.path() / "outvote.db"), before);
    return message;
  }

  ScratchFolder folder;
};

TEST_F(StoreTest, ACommitWaitsForAReaderLongerThanOpeningDoes) {
  Store writer = open();
  add_run(writer, {});
  writer.commit();
  Store reader = open(Store::Access::read);
  reader.read().execute("begin_reading");
  ASSERT_EQ(load_run_ids(reader).size(), 1);
  const std::jthread release([&] {
    std::this_thread::sleep_for(std::chrono::seconds(11));
    reader.read().execute("commit");
  });
  add_run(writer, {});
  writer.commit();
  EXPECT_EQ(load_run_ids(writer).size(), 2);
}

TEST_F(StoreTest, ARunComesBackAsItWasAdded) {
  const RunInfo run{.panel_name = "x'); DROP TABLE run; --",
                    .members = {{"a", "team", "family", false, "\0\xff"s}},
                    .seed = UINT64_MAX,
                    .shard = {1, 3},
                    .avoided = {"rule"}};
  Store store = open();
  EXPECT_EQ(load_run(store, add_run(store, run)), run);
}

TEST_F(StoreTest, AnExampleComesBackWhole) {
  Example example{.subject = Case::sequence({{Verb::run, "\0\xff"s}}),
                  .answers = {{Status::ok, "\0v"s},
                              {Status::crash, "why", "log", Stage::compile},
                              {Status::error, "\0v"s}}};
  example.subject.generator = 2;
  example.subject.choices = "\0\1"s;
  example.signature.reset(3);
  Store store = open();
  EXPECT_EQ(load_example(store, add_example(store, example)), example);
}

TEST_F(StoreTest, OnlyWhatWasCommittedLasts) {
  {
    Store store = open();
    add_run(store, {});
    store.commit();
    add_run(store, {});
  }
  Store store = open(Store::Access::read);
  EXPECT_EQ(load_run_ids(store).size(), 1);
}

TEST_F(StoreTest, ASecondWriterIsRefused) {
  const Store first = open();
  EXPECT_THAT(refusal(), HasSubstr("in use by another outvote"));
}

TEST_F(StoreTest, AFileThatIsNoDatabaseIsRefused) {
  folder.write("outvote.db", Bytes(500, 'x'));
  EXPECT_THAT(refusal(), HasSubstr("is damaged"));
}

TEST_F(StoreTest, ACutFileIsRefused) {
  open();
  folder.write("outvote.db", read_file(folder.path() / "outvote.db").substr(0, 9000));
  EXPECT_THAT(refusal(), HasSubstr("is damaged"));
}

TEST_F(StoreTest, ALaterFormatIsRefused) {
  open().read().execute_script("PRAGMA user_version = 99");
  EXPECT_THAT(refusal(), HasSubstr("format version 99"));
}

TEST_F(StoreTest, AnotherProgramsDatabaseIsRefused) {
  Database(folder.path() / "outvote.db", true).execute_script("CREATE TABLE theirs (x)");
  EXPECT_THAT(refusal(), HasSubstr("not a store of outvote's"));
}

TEST_F(StoreTest, ReadingNeedsARun) {
  EXPECT_THAT(error_of([&] { open(Store::Access::read); }), HasSubstr("no run is stored"));
}

}  // namespace
}  // namespace outvote
