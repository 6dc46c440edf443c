#include <array>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <boost/algorithm/hex.hpp>

#include <gramsmith/experiments/data/checksum.hpp>
#include <gramsmith/experiments/files/binary/variables.hpp>
#include <gramsmith/experiments/pipeline/message.hpp>

namespace gramsmith::detail {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1) {
    throw std::runtime_error("OpenSSL cannot compute SHA-256");
  }
  std::string text;
  boost::algorithm::hex_lower(digest, std::back_inserter(text));
  return text;
}

std::string sha256_of_classes(const Labels& labels) {
  std::string classes;
  for (std::size_t point = 0; point < labels.size(); ++point) {
    classes.append(std::to_string(labels[point].value_or(labels.class_names().size()))) += ' ';
  }
  return sha256(classes);
}

Checksum checksum_of(const Path& source) {
  const Path file = Source::parse(source).file;
  return {source.filename().string(),
          naming_file(file, [&] { return sha256(MappedFile(file).bytes()); })};
}

}  // namespace gramsmith::detail
