int tool_run(void);
