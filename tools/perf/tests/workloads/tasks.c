// SPDX-License-Identifier: GPL-2.0
/* Calls leaf() a known number of times, in the way that the first argument names. */
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
#define CALLS 5000

static volatile sig_atomic_t nr_handled;
static sigjmp_buf recovery;
static char **args;

static KEEP void leaf(void)
{
	__asm__ volatile("");
}

static KEEP void work(int calls)
{
	for (int i = 0; i < calls; i++)
		leaf();
}

static void *work_as_named(void *name)
{
	prctl(PR_SET_NAME, name);
	work(CALLS);
	return NULL;
}

static void *work_then_sleep(void *barrier)
{
	work(CALLS);
	pthread_barrier_wait(barrier);
	pause();
	return NULL;
}

/* Three threads that end, and one that is still asleep at exit. */
static void threads(void)
{
	static pthread_barrier_t barrier;
	pthread_t all[4];

	pthread_barrier_init(&barrier, NULL, 2);
	pthread_create(&all[3], NULL, work_then_sleep, &barrier);
	for (int i = 0; i < 3; i++)
		pthread_create(&all[i], NULL, work_as_named, "worker");
	for (int i = 0; i < 3; i++)
		pthread_join(all[i], NULL);
	pthread_barrier_wait(&barrier);
}

/* Four workers, of which two start this program anew. */
static void forks(void)
{
	for (int i = 0; i < 4; i++) {
		if (fork())
			continue;
		work(CALLS);
		if (i % 2)
			execl(args[0], args[0], "plain", NULL);
		_exit(i % 2);
	}
	for (int status; wait(&status) > 0;)
		if (status)
			exit(1);
}

static KEEP void on_signal(int signal)
{
	nr_handled += signal != 0;
}

/* Signals from a timer land anywhere. Prints how often work() ran. */
static void timer(void)
{
	void (*volatile by_pointer)(int) = on_signal;
	struct itimerval often = { { 0, 500 }, { 0, 500 } };
	int rounds = 0;

	signal(SIGALRM, on_signal);
	by_pointer(0);
	setitimer(ITIMER_REAL, &often, NULL);
	for (; nr_handled < 100; rounds++)
		work(100);
	signal(SIGALRM, SIG_IGN);
	printf("%d\n", rounds);
}

static void on_fault(int signal)
{
	siglongjmp(recovery, signal);
}

static void faults(void)
{
	signal(SIGSEGV, on_fault);
	for (volatile int i = 0; i < 10; i++) {
		if (!sigsetjmp(recovery, 1))
			*(volatile char *)on_fault = 0;
		work(CALLS / 10);
	}
}

static void killed(void)
{
	work(CALLS);
	raise(SIGKILL);
}

/* The libraries in the arguments come to lie at one address, in turn. */
static void libraries(void)
{
	for (char **path = args + 2; *path; path++) {
		void *library = dlopen(*path, RTLD_NOW);
		void (*entry)(int) = library ? (void (*)(int))dlsym(library, "entry") : NULL;

		if (!entry)
			exit(1);
		printf("%p\n", (void *)entry);
		entry(CALLS);
		dlclose(library);
	}
}

static void plain(void)
{
	work(CALLS);
}

static void unplugged(void)
{
	for (int fd = 0; fd < 1024; fd++)
		close(fd);
	work(CALLS);
}

static void asleep(void)
{
	work(CALLS);
	puts("asleep");
	fflush(stdout);
	pause();
}

static void echo(void)
{
	for (int c; (c = getchar()) != EOF;)
		putchar(c);
	for (char **arg = args; *arg; arg++)
		fprintf(stderr, "<%s>", *arg);
	exit(42);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} modes[] = { { "plain", plain },	 { "threads", threads },     { "forks", forks },
		      { "timer", timer },	 { "faults", faults },	     { "killed", killed },
		      { "asleep", asleep },	 { "libraries", libraries }, { "echo", echo },
		      { "unplugged", unplugged } };

	args = argv;
	for (size_t i = 0; argc > 1 && i < sizeof(modes) / sizeof(*modes); i++) {
		if (!strcmp(argv[1], modes[i].name)) {
			modes[i].run();
			return 0;
		}
	}
	return 2;
}
