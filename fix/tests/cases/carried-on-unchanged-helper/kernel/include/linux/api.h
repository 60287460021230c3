static inline void pause_for(int time) { spin(time); }
[-static inline void settle(int time)
{
	pause_for(time);
	pause_for(1);
}-]
