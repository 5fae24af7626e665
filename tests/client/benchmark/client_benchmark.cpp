// client_benchmark ENDPOINT COUNT: the C++ side of client_benchmark.py.

#include <algorithm>
#include <chrono>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

#include "lookout/client/client.hpp"

int main(int /*argc*/, char** argv) {
  lookout::Client client(argv[1]);
  while (!client.Next().Fresh()) {
  }
  std::vector<double> delays_us;
  const std::clock_t start = std::clock();
  while (delays_us.size() < std::stoul(argv[2])) {
    const auto snapshot = client.Next().Fresh();
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    if (snapshot) delays_us.push_back((now.count() - snapshot->monotonic_ns()) / 1e3);
  }
  const double cpu_us = 1e6 * (std::clock() - start) / CLOCKS_PER_SEC / delays_us.size();
  std::ranges::sort(delays_us);
  std::cout << delays_us[delays_us.size() / 2] << ' ' << cpu_us << '\n';
}
