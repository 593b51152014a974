"""The M/M/c model of process_models.hpp in SimPy. The argument is the number of customers."""

import random
import sys
import time
from collections.abc import Iterator

import simpy


def nanoseconds_a_customer(servers: int, customers: int) -> float:
    env = simpy.Environment()
    desk = simpy.Resource(env, servers)
    draws = iter([random.expovariate(1) for _ in range(2 * customers)])

    def customer() -> Iterator[simpy.Event]:
        with desk.request() as request:
            yield request
            yield env.timeout(next(draws))

    def arrivals() -> Iterator[simpy.Event]:
        for _ in range(customers):
            env.process(customer())
            yield env.timeout(next(draws) / (0.8 * servers))

    env.process(arrivals())
    start = time.perf_counter_ns()
    env.run()
    return (time.perf_counter_ns() - start) / customers


for count in (1, 5):
    print(f"SimPy takes {nanoseconds_a_customer(count, int(sys.argv[1])):.0f} ns on M/M/{count}.")
