#include <linux/kthread.h>
#include <linux/sched/task.h>
#include "example.h"

static DECLARE_COMPLETION(started);

static int work(void *unused)
{
	complete(&started);
	do_exit(7);
}

static void run(void)
{
	struct task_struct *thread = kthread_create(work, NULL, "example");
	long state;

	current->state = TASK_INTERRUPTIBLE;
	state = current->state;
	current->state = TASK_RUNNING;
	say("state %ld", state);
	say("%d %d", current->state == TASK_RUNNING, thread->state != TASK_RUNNING);
	state = thread->state;
	thread->state = state;
	say("new thread %ld", state);
	get_task_struct(thread);
	wake_up_process(thread);
	wait_for_completion(&started);
	say("ended with %d", kthread_stop(thread));
	put_task_struct(thread);
}
EXAMPLE(run);
