"""The models of simpy_models.cpp in SimPy. What this prints is kept in simpy_models.txt."""

import simpy


def variates(seed):
    """Uniform in [0, 1), the same in any language."""
    while True:
        seed = seed * 48271 % 2147483647
        yield seed / 2147483647


def clinic():
    """Patients queue by urgency for two doctors, and leave when their patience runs out."""
    env, draw = simpy.Environment(), variates(1)
    doctors = simpy.PriorityResource(env, 2)
    waits, gone = [], []

    def patient(urgency, patience, length):
        arrived = env.now
        with doctors.request(priority=-urgency) as request:
            if request in (yield request | env.timeout(patience)):
                waits.append(env.now - arrived)
                yield env.timeout(length)
            else:
                gone.append(env.now)

    def arrivals():
        while True:
            yield env.timeout(2 * next(draw))
            env.process(patient(int(3 * next(draw)), 6 * next(draw), 4.4 * next(draw)))

    env.process(arrivals())
    env.run(until=5000)
    print(f"clinic: {len(waits)} seen, {len(gone)} left, mean wait {sum(waits) / len(waits):.6f}")


def crane():
    """Urgent lifts take a crane from ordinary ones, which ask again for the time they have left."""
    env, draw = simpy.Environment(), variates(2)
    cranes = simpy.PreemptiveResource(env, 1)
    stays, preempted = [], []

    def lift(is_urgent, left):
        arrived = env.now
        while left > 0:
            with cranes.request(priority=-is_urgent, preempt=is_urgent) as request:
                yield request
                started = env.now
                try:
                    yield env.timeout(left)
                    left = 0
                except simpy.Interrupt:
                    left -= env.now - started
                    preempted.append(env.now)
        stays.append(env.now - arrived)

    def arrivals():
        while True:
            yield env.timeout(2 * next(draw))
            env.process(lift(next(draw) < 0.3, 0.1 + 1.5 * next(draw)))

    env.process(arrivals())
    env.run(until=5000)
    mean = sum(stays) / len(stays)
    print(f"crane: {len(stays)} lifts, {len(preempted)} preempted, mean stay {mean:.6f}")


def silo():
    """Lorries fill a silo, and three mills draw on it."""
    env, draw = simpy.Environment(), variates(3)
    grain = simpy.Container(env, 100, 50)
    delays, batches = [], []

    def lorry(load):
        arrived = env.now
        yield grain.put(load)
        delays.append(env.now - arrived)

    def arrivals():
        while True:
            yield env.timeout(8 * next(draw))
            env.process(lorry(10 + int(40 * next(draw))))

    def mill(batch, length):
        while True:
            yield grain.get(batch)
            batches.append(batch)
            yield env.timeout(length)

    env.process(arrivals())
    for batch, length in [(7, 2.31), (11, 4.17), (23, 9.73)]:
        env.process(mill(batch, length))
    env.run(until=5000)
    mean = sum(delays) / len(delays)
    print(f"silo: {sum(batches)} milled, {grain.level} left, mean delay {mean:.6f}")


clinic()
crane()
silo()
