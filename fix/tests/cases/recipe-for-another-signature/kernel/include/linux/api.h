typedef unsigned int u32;
typedef unsigned long long u64;
struct halves { u32 low, high; };
[-int rdmsr_on_cpu(unsigned int cpu, struct halves *number, u32 *low, u32 *high);-]
int rdmsrq_on_cpu(unsigned int cpu, u32 number, u64 *value);
