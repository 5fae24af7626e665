#pragma once

namespace lookout {

// Page and Hinkley's test for a lasting rise in a stream of values.
class RiseAlarm {
 public:
  RiseAlarm(double tolerance, double limit) : tolerance_(tolerance), limit_(limit) {}

  // Returns whether it has risen.
  bool Add(double value);
  void Reset() { *this = {tolerance_, limit_}; }

 private:
  double tolerance_;
  double limit_;
  double count_ = 0;
  double mean_ = 0;
  double excess_ = 0;
};

// Says, without any ground truth, when learning has settled and when the world has changed.
class Convergence {
 public:
  // After a round of training. `churn` is the share of some unlabelled clusters whose kind the expert has
  // changed its mind on, and `agreement` that of the model in use with the round's labels.
  void AddRound(double churn, double agreement, bool was_adopted);

  // While it rests: that agreement again, and how strange the latest clusters are to the experts.
  void AddAgreement(double agreement);
  void AddStrangeness(double strangeness);

  void Wake();
  [[nodiscard]] bool is_resting() const;

 private:
  int calm_rounds_ = 0;
  RiseAlarm disagreement_{0.02, 0.3};
  RiseAlarm strangeness_{0.05, 0.5};
};

}  // namespace lookout
