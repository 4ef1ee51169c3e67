#define BIAS 7
