#pragma once

#include <memory>

namespace outvote {

/// Measures what share of a core a busy process gets while the gauge lives. With 16 busy processes
/// on 2 cores that is about 1/8, and a time limit of 2 s is then worth only 0.25 s of work.
///
/// It measures by doing short bursts of work on a thread that all gauges share. Unlike the system's
/// load figures, that reflects a container's quota and the cores that we are confined to.
class LoadGauge {
 public:
  LoadGauge();

  /// Above 0, and at most 1. It is 1 until the gauge has lived long enough to tell.
  double share() const;

  /// The share over the next moment, for which it blocks.
  static double sample();

 private:
  class Sampler;
  struct Reading {
    double worked = 0;  ///< Seconds of processor time.
    double passed = 0;  ///< The seconds that it took to get them.
  };

  std::shared_ptr<Sampler> sampler_;
  Reading start_;
};

}  // namespace outvote
