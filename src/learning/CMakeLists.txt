lookout_library(learning USES lookout::prediction HIDES ${LIBSVM_LIBRARY})
lookout_embed(reference.samples IN reference_set.cpp)
