// SPDX-License-Identifier: GPL-2.0-or-later
#include "host.h"

#include "stop.h"

#include <cerrno>
#include <climits>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace seal {
namespace {

constexpr size_t kChunkBytes = 1 << 16;

// The first 34 numbers are the same everywhere.
int picolibc_errno(int host_errno) {
  switch (host_errno) {
  case ENOSYS:
    return 88;
  case ENOTEMPTY:
    return 90;
  case ENAMETOOLONG:
    return 91;
  case ELOOP:
    return 92;
  case EDQUOT:
    return 132;
  case EOVERFLOW:
    return 139;
  default:
    return host_errno <= ERANGE ? host_errno : EIO;
  }
}

int host_open_flags(uint32_t flags) {
  const auto when = [&](uint32_t bits, int host_flag) {
    return (flags & bits) == bits ? host_flag : 0;
  };
  const int both = when(SEAL_OPEN_READ | SEAL_OPEN_WRITE, O_RDWR);
  return (both != 0 ? both : when(SEAL_OPEN_WRITE, O_WRONLY)) | when(SEAL_OPEN_APPEND, O_APPEND) |
         when(SEAL_OPEN_CREATE, O_CREAT) | when(SEAL_OPEN_TRUNCATE, O_TRUNC) |
         when(SEAL_OPEN_EXCLUSIVE, O_EXCL);
}

} // namespace

Host::Host(const Settings &settings, Memory &memory, const Clock &clock, int lifeline)
    : memory_(memory), clock_(clock), lifeline_(lifeline),
      cycles_per_second_(settings.number("core.frequency", 1, 100'000'000'000)),
      arguments_(settings.all("argument")), confined_(settings.has("folder")) {
  if (confined_ && chdir(settings.text("folder").c_str()) != 0)
    throw Stop::cannot_start("cannot enter " + settings.text("folder"));
}

uint32_t Host::read(Address address) const {
  if (address == SEAL_HOST_CYCLES)
    return clock_.now;
  return address == SEAL_HOST_CYCLES_HIGH ? clock_.now >> 32 : 0;
}

void Host::write(Address address, uint32_t value) {
  if (address == SEAL_HOST_EXIT)
    throw Stop::exit(static_cast<int>(value));
  if (address == SEAL_HOST_CONSOLE) {
    try {
      write_all(STDOUT_FILENO, bytes_of(value).first(1));
    } catch (const Failure &failure) {
      throw Stop::cannot_start(std::string("cannot write to the console: ") +
                               std::strerror(failure.host_errno));
    }
  }
  if (address != SEAL_HOST_CALL)
    return;
  seal_host_call request{};
  if (!memory_.accessible(value, sizeof request, true))
    throw Stop::bad_address("host call without a request", value);
  memory_.read(value, bytes_of(request));
  try {
    request.result = call(request);
  } catch (const Failure &failure) {
    request.result = -picolibc_errno(failure.host_errno);
  }
  memory_.write(value, bytes_of(request.result));
}

int64_t Host::call(const seal_host_call &call) {
  const auto &[first, second, third, fourth, unused] = call.arguments;
  struct stat status{};
  switch (call.operation) {
  case SEAL_HOST_ARGUMENTS:
    return copy_arguments(first, second);
  case SEAL_HOST_OPEN:
    return open(path_at(first), second, third);
  case SEAL_HOST_CLOSE:
    return close(first);
  case SEAL_HOST_READ:
    return read_file(file_of(first), second, third);
  case SEAL_HOST_WRITE:
    return write_file(file_of(first), second, third);
  case SEAL_HOST_SEEK:
    return checked(lseek(file_of(first), static_cast<off_t>(uint64_t{third} << 32 | second),
                         static_cast<int>(fourth)));
  case SEAL_HOST_STAT:
    checked(stat(path_at(first).c_str(), &status));
    return store_status(status, second);
  case SEAL_HOST_FSTAT:
    checked(fstat(file_of(first), &status));
    return store_status(status, second);
  case SEAL_HOST_RENAME: {
    const std::string from = path_at(first);
    return checked(rename(from.c_str(), path_at(second).c_str()));
  }
  case SEAL_HOST_UNLINK:
    return checked(unlink(path_at(first).c_str()));
  case SEAL_HOST_MKDIR:
    return checked(mkdir(path_at(first).c_str(), second & 0777));
  case SEAL_HOST_RMDIR:
    return checked(rmdir(path_at(first).c_str()));
  case SEAL_HOST_ISATTY:
    return isatty(file_of(first));
  case SEAL_HOST_MICROSECONDS:
    return static_cast<int64_t>(static_cast<unsigned __int128>(clock_.now) * 1'000'000 /
                                cycles_per_second_);
  default:
    throw Failure{ENOSYS};
  }
}

// The host lays out argv, so that the length of a file's name costs the program no instructions.
int64_t Host::copy_arguments(Address buffer, uint32_t size) {
  std::vector<uint8_t> bytes((arguments_.size() + 1) * sizeof(Address));
  for (size_t index = 0; index < arguments_.size(); ++index) {
    const Address pointer = buffer + bytes.size();
    std::memcpy(&bytes[index * sizeof pointer], &pointer, sizeof pointer);
    bytes.insert(bytes.end(), arguments_[index].begin(), arguments_[index].end());
    bytes.push_back(0);
  }
  if (bytes.size() <= size) {
    require_memory(buffer, bytes.size(), true);
    memory_.write(buffer, bytes);
  }
  return static_cast<int64_t>(bytes.size());
}

int64_t Host::open(const std::string &path, uint32_t flags, uint32_t mode) {
  const auto file =
      static_cast<int>(checked(::open(path.c_str(), host_open_flags(flags), mode & 0777)));
  auto place = std::ranges::find(files_, -1);
  if (place == files_.end())
    place = files_.emplace(place);
  *place = file;
  return place - files_.begin();
}

int64_t Host::close(uint32_t descriptor) {
  const int file = file_of(descriptor);
  files_[descriptor] = -1;
  return file <= STDERR_FILENO ? 0 : checked(::close(file));
}

// Only a terminal gives short reads: how a pipe delivers its bytes must not change the counts.
int64_t Host::read_file(int file, Address buffer, uint32_t size) {
  require_memory(buffer, size, true);
  std::vector<uint8_t> bytes;
  while (bytes.size() < size) {
    const size_t have = bytes.size();
    bytes.resize(std::min<size_t>(size, have + kChunkBytes));
    wait_for(file, POLLIN);
    bytes.resize(have + checked(::read(file, &bytes[have], bytes.size() - have)));
    if (bytes.size() == have || (bytes.size() < size && isatty(file) != 0))
      break;
  }
  memory_.write(buffer, bytes);
  return static_cast<int64_t>(bytes.size());
}

int64_t Host::write_file(int file, Address buffer, uint32_t size) {
  require_memory(buffer, size, false);
  std::vector<uint8_t> bytes(size);
  memory_.read(buffer, bytes);
  write_all(file, bytes);
  return size;
}

void Host::write_all(int file, ConstBytes bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written < 0 && errno == EPIPE)
      throw Stop::broken_pipe();
    if (written < 0 && errno == EAGAIN)
      wait_for(file, POLLOUT);
    else
      bytes = bytes.subspan(checked(written));
  }
}

int64_t Host::store_status(const struct stat &status, Address address) {
  seal_host_stat result{status.st_size, status.st_mtime, status.st_mode,
                        static_cast<uint32_t>(status.st_ino)};
  require_memory(address, sizeof result, true);
  memory_.write(address, bytes_of(result));
  return 0;
}

int64_t Host::checked(int64_t result) {
  if (result < 0)
    throw Failure{errno};
  return result;
}

void Host::require_memory(Address address, uint64_t size, bool store) const {
  if (!memory_.accessible(address, size, store))
    throw Failure{EFAULT};
}

// Without a file, it only looks at the lifeline.
void Host::wait_for(int file, short events) const {
  std::array<pollfd, 2> watched{{{lifeline_, POLLIN, 0}, {file, events, 0}}};
  while (poll(watched.data(), watched.size(), file < 0 ? 0 : -1) < 0 && errno == EINTR) {
  }
  if (watched[0].revents != 0)
    throw Stop::interrupted();
}

int Host::file_of(uint32_t descriptor) const {
  if (descriptor >= files_.size() || files_[descriptor] < 0)
    throw Failure{EBADF};
  return files_[descriptor];
}

std::string Host::path_at(Address address) {
  std::string path;
  for (char next = 0; path.size() < PATH_MAX; path.push_back(next)) {
    require_memory(address + path.size(), 1, false);
    memory_.read(address + path.size(), bytes_of(next));
    if (next != '\0')
      continue;
    // The program can make no links, so this keeps it inside its folder.
    if (confined_ &&
        (path.starts_with('/') || ("/" + path + "/").find("/../") != std::string::npos))
      throw Failure{EACCES};
    return path;
  }
  throw Failure{ENAMETOOLONG};
}

} // namespace seal
