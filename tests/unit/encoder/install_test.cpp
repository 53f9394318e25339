#include <gmock/gmock.h>

#include "encoder/hub.hpp"
#include "encoder/tiny_model.hpp"
#include "util/console.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/parallel.hpp"

namespace bellek::encoder {
namespace {

using testing::HasSubstr;
using testing::UnorderedElementsAre;

// The tiny model, published on a hub whose answer for the weights each test can replace.
class Install : public TinyModelTest {
 protected:
  Install() {
    for (const std::string name : {"config.json", "tokenizer.json", "model.safetensors"}) {
      const std::string bytes = scratch.read("folder/" + name);
      model.files.push_back({name, bytes.size(), util::sha256(bytes)});
    }
  }

  std::string answer(const Hub::Request& request) const {
    const std::string name = fs::path(request.path).filename();
    // Like the real one, it keeps its files elsewhere.
    if (request.path == "/owner/tiny/resolve/abc/" + name)
      return Hub::reply("302 Found\r\nLocation: /files/" + name);
    if (request.path != "/files/" + name) return Hub::reply("404 Not Found");
    if (name == "model.safetensors") return send_weights(request.from);
    return Hub::send_from(scratch.read("folder/" + name), request.from);
  }

  // Where each transfer of the weights was asked to start.
  std::vector<size_t> starts() {
    std::vector<size_t> found;
    for (const auto& request : hub.requests()) {
      if (request.path == "/files/model.safetensors") found.push_back(request.from);
    }
    return found;
  }

  void leave_partial(std::string_view bytes) const {
    scratch.write("models/tiny-1.download/model.safetensors", bytes);
  }

  void expect_success() const {
    must(install(model, util::no_progress));
    must(verify(model));
  }

  void expect_failure(const std::string& reason) const {
    const auto result = install(model, util::no_progress);
    ASSERT_FALSE(result);
    EXPECT_THAT(result.error().message, HasSubstr(reason));
    EXPECT_EQ(verify(model).error().fault, Fault::missing);
  }

  std::string weights = scratch.read("folder/model.safetensors");
  std::function<std::string(size_t)> send_weights = [this](size_t from) {
    return Hub::send_from(weights, from);
  };
  Model model{
      .name = "tiny", .id = "tiny-1", .needs_download = true, .repository = "owner/tiny", .commit = "abc"};
  Hub hub{[this](const Hub::Request& request) { return answer(request); }};
  Variable endpoint{"HF_ENDPOINT", hub.endpoint()};
  Variable online{"HF_HUB_OFFLINE", "0"};
  Variable direct{"no_proxy", "*"};
};

TEST_F(Install, DownloadsOnceAndKeepsOnlyTheConvertedFile) {
  std::map<std::string, bool> finished;
  must(install(model, [&](std::string_view label, std::uint64_t done, std::uint64_t total) {
    finished[std::string(label)] = done == total;
  }));
  EXPECT_EQ(finished,
            (std::map<std::string, bool>{{"Converting the model", true}, {"Downloading tiny", true}}));
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(model_directory()))
    names.push_back(entry.path().filename());
  EXPECT_THAT(names, UnorderedElementsAre("tiny-1.model", "tiny-1.lock"));

  // With a whole model it writes nothing, not even the lock, so the folder may be read-only.
  fs::remove(model_directory() / "tiny-1.lock");
  expect_success();
  EXPECT_FALSE(util::exists(model_directory() / "tiny-1.lock"));
  EXPECT_EQ(starts().size(), 1);
}

TEST_F(Install, ManyAtOnceDownloadOnce) {
  util::parallel_for(4, 4, [&](size_t /*index*/) { expect_success(); });
  EXPECT_EQ(starts().size(), 1);
}

TEST_F(Install, ResumesWhatAnEarlierRunLeft) {
  leave_partial(weights.substr(0, 1000));
  expect_success();
  EXPECT_EQ(starts(), std::vector<size_t>{1000});
}

TEST_F(Install, GoesOnAfterABrokenTransfer) {
  send_weights = [&](size_t from) { return Hub::send_from(weights, from).substr(0, weights.size() / 2); };
  expect_success();
  EXPECT_EQ(starts().size(), 3);
}

TEST_F(Install, StartsAgainIfWhatWasLeftIsWrong) {
  leave_partial("not the start of the weights");
  expect_success();
  EXPECT_EQ(starts(), (std::vector<size_t>{28, 0}));
}

TEST_F(Install, StartsAgainIfTheServerCannotResume) {
  leave_partial(weights.substr(0, 1000));
  send_weights = [&](size_t /*from*/) { return Hub::send_from(weights, 0); };
  expect_success();
}

TEST_F(Install, RefusesOtherBytesAndDoesNotKeepThem) {
  weights.back() ^= 1;
  expect_failure("SHA-256");
  EXPECT_FALSE(util::exists(model_directory() / "tiny-1.download/model.safetensors"));
}

TEST_F(Install, NamesAnErrorFromTheServer) {
  send_weights = [](size_t /*from*/) { return Hub::reply("403 Forbidden"); };
  expect_failure("403");
}

TEST_F(Install, GivesUpOnASilentServer) {
  const Variable patience("HF_HUB_DOWNLOAD_TIMEOUT", "1");
  send_weights = [](size_t /*from*/) { return ""; };
  expect_failure("(28)");  // curl's code for a timeout
}

TEST_F(Install, AsksForNothingWhenOffline) {
  const Variable offline("HF_HUB_OFFLINE", "1");
  expect_failure("HF_HUB_OFFLINE");
  EXPECT_TRUE(hub.requests().empty());
}

TEST_F(Install, RepairsADamagedFile) {
  expect_success();
  flip(converted_path(model), 1'000'000, 1);
  EXPECT_EQ(verify(model).error().fault, Fault::damaged);
  expect_success();
}

}  // namespace
}  // namespace bellek::encoder
