#include <algorithm>
#include <array>
#include <curl/curl.h>
#include <memory>
#include <thread>

#include <gramsmith/experiments/cli/fetch.hpp>

namespace gramsmith::detail {
namespace {

/// Several times the largest of the files.
constexpr std::size_t most_download_bytes = 64U << 20U;

constexpr int most_retries = 3;
constexpr std::chrono::seconds longest_retry_after{60};

/// Those of curl's --retry.
constexpr std::array transient_statuses{408L, 429L, 500L, 502L, 503L, 504L};
constexpr std::array transient_errors{CURLE_COULDNT_RESOLVE_PROXY,
                                      CURLE_COULDNT_RESOLVE_HOST,
                                      CURLE_COULDNT_CONNECT,
                                      CURLE_SSL_CONNECT_ERROR,
                                      CURLE_OPERATION_TIMEDOUT,
                                      CURLE_GOT_NOTHING,
                                      CURLE_SEND_ERROR,
                                      CURLE_RECV_ERROR,
                                      CURLE_PARTIAL_FILE,
                                      CURLE_HTTP2,
                                      CURLE_HTTP2_STREAM};

struct Attempt {
  std::optional<std::string> failure{};
  bool transient = false;
  /// The pause that the server asks for.
  std::chrono::seconds retry_after{};
};

std::size_t keep_bytes(const char* data, std::size_t /*one*/, std::size_t count, void* target) {
  std::string& bytes = *static_cast<std::string*>(target);
  bytes.append(data, count);
  return bytes.size() > most_download_bytes ? 0 : count;
}

Attempt try_download(const std::string& address, std::string& bytes) {
  std::array<char, CURL_ERROR_SIZE> cause{};
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(),
                                                                   curl_easy_cleanup);
  bytes.clear();
  curl_easy_setopt(handle.get(), CURLOPT_URL, address.c_str());
  curl_easy_setopt(handle.get(), CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(handle.get(), CURLOPT_WRITEFUNCTION, keep_bytes);
  curl_easy_setopt(handle.get(), CURLOPT_WRITEDATA, &bytes);
  curl_easy_setopt(handle.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(handle.get(), CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(handle.get(), CURLOPT_MAXREDIRS, 5L);
  curl_easy_setopt(handle.get(), CURLOPT_CONNECTTIMEOUT, 20L);
  curl_easy_setopt(handle.get(), CURLOPT_LOW_SPEED_LIMIT, 100L);
  curl_easy_setopt(handle.get(), CURLOPT_LOW_SPEED_TIME, 30L);
  const CURLcode code = curl_easy_perform(handle.get());
  if (code == CURLE_OK) {
    return {};
  }
  long status = 0;
  curl_off_t retry_after = 0;
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(handle.get(), CURLINFO_RETRY_AFTER, &retry_after);
  return {cause.front() == '\0' ? curl_easy_strerror(code) : cause.data(),
          std::ranges::count(transient_errors, code) > 0 ||
              std::ranges::count(transient_statuses, status) > 0,
          std::min(std::chrono::seconds(retry_after), longest_retry_after)};
}

}  // namespace

std::optional<std::string> Downloader::download(const std::string& address, std::string& bytes) {
  Attempt attempt = try_download(address, bytes);
  for (int retry = 0; attempt.failure && attempt.transient && !unreachable_ && retry < most_retries;
       ++retry) {
    *notes_ << "note: " << address << ": " << *attempt.failure << "; trying again\n" << std::flush;
    std::this_thread::sleep_for(
        std::max<std::chrono::milliseconds>(first_pause_ * (1 << retry), attempt.retry_after));
    attempt = try_download(address, bytes);
  }
  unreachable_ = attempt.transient;
  return attempt.failure;
}

}  // namespace gramsmith::detail
