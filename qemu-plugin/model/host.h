// SPDX-License-Identifier: GPL-2.0-or-later
// The host device (runtime/include/seal/host.h). No call runs a command, and all memory that a
// call touches goes through the model.
#pragma once

#include "memory.h"

#include <seal/host.h>
#include <sys/stat.h>

namespace seal {

class Host {
public:
  // `lifeline` is a descriptor that becomes readable when the run is to end, or -1.
  Host(const Settings &settings, Memory &memory, const Clock &clock, int lifeline);

  uint32_t read(Address address) const;
  void write(Address address, uint32_t value);
  // Throws if the run is to end.
  void check_lifeline() const { wait_for(-1, 0); }

private:
  struct Failure {
    int host_errno;
  };

  int64_t call(const seal_host_call &call);
  int64_t copy_arguments(Address buffer, uint32_t size);
  int64_t open(const std::string &path, uint32_t flags, uint32_t mode);
  int64_t close(uint32_t descriptor);
  int64_t read_file(int file, Address buffer, uint32_t size);
  int64_t write_file(int file, Address buffer, uint32_t size);
  void write_all(int file, ConstBytes bytes) const;
  int64_t store_status(const struct stat &status, Address address);

  static int64_t checked(int64_t result);
  void require_memory(Address address, uint64_t size, bool store) const;
  void wait_for(int file, short events) const;
  int file_of(uint32_t descriptor) const;
  std::string path_at(Address address);

  Memory &memory_;
  const Clock &clock_;
  int lifeline_;
  uint64_t cycles_per_second_;
  std::vector<std::string> arguments_;
  bool confined_;
  std::vector<int> files_{0, 1, 2}; // the program sees only what it opened; -1 is a free place
};

} // namespace seal
