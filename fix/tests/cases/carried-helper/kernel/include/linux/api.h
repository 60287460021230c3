/* SPDX-License-Identifier: GPL-2.0 */
void step(int n);
[-static inline void settle(int n)
{
	while (n)
		step(n--);
}
-]