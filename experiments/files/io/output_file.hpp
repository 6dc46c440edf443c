#pragma once

#include <functional>
#include <ostream>

#include <boost/core/noncopyable.hpp>

#include <gramsmith/experiments/files/io/bytes.hpp>
#include <gramsmith/experiments/files/io/signal_cleanup.hpp>

namespace gramsmith::detail {

/// The absolute path of the file that writing to `path` replaces or makes, past any links.
Path destination_of(const Path& path);

/// For use before the work starts, so that none is lost to a bad destination.
void require_destination(const Path& path, std::string_view flag, const Texts& extensions);

/// A temporary file beside its destination, which `commit` replaces whole. Without that, it goes
/// away on an exception or a signal too.
class OutputFile : private boost::noncopyable {
 public:
  explicit OutputFile(Path path);
  ~OutputFile();

  /// Once this returns, the bytes are on the disk.
  void write(const std::function<void(std::ostream&)>& fill) const;

  /// The same for a library that opens the file itself. `fill` returns whether it succeeded, and
  /// must write to the file that is there, not put another in its place.
  void write_by_name(const std::function<bool(const Path& temporary)>& fill) const;

  void commit();

 private:
  Path path_;
  Path destination_;
  Path temporary_;
  RemoveOnSignal cleanup_;
  int descriptor_ = -1;
  bool committed_ = false;
};

/// Replaces `path` whole or not at all.
void write_file(const Path& path, const std::function<void(std::ostream&)>& write);

}  // namespace gramsmith::detail
