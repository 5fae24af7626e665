lookout_library(training USES lookout::classification lookout::evaluation lookout::simulation
  HIDES Threads::Threads ${LIBSVM_LIBRARY})
