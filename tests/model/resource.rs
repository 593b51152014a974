//! The resource beside two `Vec`s and a full record of what happened.

use super::allocator::in_library;
use super::clock::Clock;
use super::history::*;
use super::*;
use nextev::internals::*;
use rand_xoshiro::SplitMix64;
use std::ffi::c_void;
use std::mem::MaybeUninit;

const LIFO: u32 = 1;
const RANDOM: u32 = 2;

#[derive(Clone, Copy)]
struct Customer<C> {
    entity: *mut c_void,
    priority: f64,
    units: usize,
    requested: C,
    since: C,
    resumes: bool,
}

struct Model<'a, C> {
    script: &'a Script<'a>,
    resource: &'a mut nextev_resource,
    calendar: &'a mut nextev_calendar,
    discipline: u32,
    priorities: u64,
    most_units: u64,
    now: C,
    servers: usize,
    limit: usize,
    /// A random line's generator.
    draws: SplitMix64,
    /// Whether the header asks for `serve_next` before anything else.
    must_serve: bool,
    holders: Vec<Customer<C>>,
    line: Vec<Customer<C>>,
    history: History<C>,
    /// When the numbers of busy servers and of all servers changed.
    usage: Vec<(C, [usize; 2])>,
    released: u64,
    preempted: u64,
    calls: u64,
}

impl<C: Clock> Model<'_, C> {
    fn everyone(&self) -> impl Iterator<Item = *mut c_void> {
        self.holders.iter().chain(&self.line).map(|it| it.entity)
    }

    fn busy(&self) -> usize {
        self.holders.iter().map(|it| it.units).sum()
    }

    fn fits(&self, customer: &Customer<C>) -> bool {
        self.busy() + customer.units <= self.servers
    }

    fn first_fits(&self) -> bool {
        self.line.first().is_some_and(|it| self.fits(it))
    }

    /// Makes a call, and sees that it leaves nobody first in line who fits, unless it may.
    fn call(&mut self, call: fn(&mut Self), may_need_serving: bool) {
        call(self);
        self.must_serve = self.first_fits() && (self.must_serve || may_need_serving);
        if !self.must_serve {
            let status = nextev_resource_serve_next(Some(self.resource), None, None, None);
            assert_eq!((status, self.first_fits()), (EMPTY, false), "servers stood idle");
        }
    }

    /// The holder of the lowest priority, the latest to start among equals.
    fn weakest(&self) -> Option<usize> {
        let lowest = self.holders.iter().map(|it| it.priority).fold(f64::INFINITY, f64::min);
        self.holders.iter().rposition(|it| it.priority == lowest)
    }

    /// Where a FIFO or LIFO line puts it.
    fn place(&self, priority: f64, first: bool) -> usize {
        let first = first || self.discipline == LIFO;
        let ahead =
            |it: &&Customer<C>| it.priority > priority || (!first && it.priority == priority);
        self.line.iter().take_while(ahead).count()
    }

    fn entities(&self) -> Vec<*mut c_void> {
        read_all(|out, room| unsafe { nextev_resource_entities(Some(self.resource), out, room) })
    }

    /// Mostly one of these.
    fn entity(&self, among: &[Customer<C>]) -> *mut c_void {
        let random = self.script.random() as usize;
        among.get(random % (among.len() + 1)).map_or((random % 3000) as _, |it| it.entity)
    }

    /// A new request, and why it is invalid or a duplicate, if it is.
    fn customer(&mut self) -> (Customer<C>, i32, i32) {
        let random = self.script.random();
        let entity = self
            .entity([&self.holders[..], &self.line].get(random as usize % 16).unwrap_or(&&[][..]));
        let priority = if random.is_multiple_of(97) {
            f64::NAN
        } else {
            ((random >> 8) % self.priorities) as f64
        };
        self.calls += 1;
        let customer = Customer {
            entity,
            priority,
            units: 1,
            requested: self.now,
            since: self.now,
            resumes: false,
        };
        let is_new = self.everyone().all(|it| it != entity);
        (customer, unless(!priority.is_nan(), INVALID_ARGUMENT), unless(is_new, DUPLICATE))
    }

    fn note(&mut self) {
        self.history.lengths.push((self.now, self.line.len() as u64));
        self.usage.push((self.now, [self.busy(), self.servers]));
    }

    fn start(&mut self, customer: Customer<C>) {
        self.history
            .waits
            .extend((!customer.resumes).then(|| (self.now, self.now.minus(customer.since))));
        self.holders.push(customer);
        self.note();
    }

    fn join(&mut self, index: usize, customer: Customer<C>) {
        self.line.insert(index, customer);
        self.note();
    }

    fn rejoin(&mut self, victim: Customer<C>) {
        let index = if self.discipline == RANDOM { 0 } else { self.place(victim.priority, true) };
        self.join(index, Customer { since: self.now, resumes: true, ..victim });
    }

    fn request(&mut self) {
        let ((customer, invalid, duplicate), mut granted) =
            (self.customer(), MaybeUninit::uninit());
        let units = (1 + self.script.random() % self.most_units
            - u64::from(self.script.random().is_multiple_of(99))) as usize;
        let (customer, invalid) = (
            Customer { units, ..customer },
            first_of([invalid, unless(units > 0, INVALID_ARGUMENT)]),
        );
        let has_room = self.line.len() < self.limit;
        let mut draws = self.draws.clone();
        let index = match self.discipline {
            _ if self.line.is_empty() && self.fits(&customer) => Some(0),
            // As docs/guarantees.md defines it.
            RANDOM => has_room.then(|| {
                ((u128::from(draws.next_u64()) * (self.line.len() as u128 + 1)) >> 64) as usize
            }),
            _ => Some(self.place(customer.priority, false)),
        };
        let is_free = index == Some(0) && self.fits(&customer) && !self.first_fits();
        let expected = first_of([invalid, duplicate, unless(is_free || has_room, FULL)]);
        self.history.refused += u64::from(expected == FULL);
        let Customer { entity, priority, .. } = customer;
        if attempt(expected, || {
            let (resource, granted) = (Some(&mut *self.resource), Some(&mut granted));
            match units {
                1 => nextev_resource_request(resource, entity, priority, granted),
                _ => nextev_resource_request_units(resource, entity, units, priority, granted),
            }
        }) {
            assert_eq!(unsafe { granted.assume_init() }, is_free);
            self.draws = draws;
            if is_free { self.start(customer) } else { self.join(index.unwrap(), customer) }
        }
    }

    fn preempt(&mut self) {
        let ((customer, invalid, duplicate), mut victim) = (self.customer(), MaybeUninit::uninit());
        let strong = self.holders.iter().filter(|it| it.priority >= customer.priority);
        let may =
            self.busy() >= self.servers && strong.map(|it| it.units).sum::<usize>() < self.servers;
        let expected = first_of([invalid, unless(may, NOT_FOUND), duplicate]);
        let Customer { entity, priority, .. } = customer;
        if attempt(expected, || {
            nextev_resource_preempt(Some(self.resource), entity, priority, Some(&mut victim))
        }) {
            let weakest = self.holders.remove(self.weakest().unwrap());
            assert_eq!(unsafe { victim.assume_init() }, weakest.entity);
            self.preempted += 1;
            self.start(customer);
            self.rejoin(weakest);
        }
    }

    fn overbook(&mut self) {
        let (customer, invalid, duplicate) = self.customer();
        let units = (self.script.random() % (self.most_units + 1)) as usize;
        let Customer { entity, priority, .. } = customer;
        let customer = Customer { units, ..customer };
        let strong = self.holders.iter().filter(|it| it.priority >= priority);
        let would_fit = strong.map(|it| it.units).sum::<usize>() + units <= self.servers;
        let is_first =
            self.line.is_empty() || (self.discipline != RANDOM && self.place(priority, false) == 0);
        let expected = first_of([
            invalid,
            unless(units > 0, INVALID_ARGUMENT),
            unless(!self.fits(&customer) && would_fit && is_first, NOT_FOUND),
            duplicate,
        ]);
        if attempt(expected, || {
            nextev_resource_overbook(Some(self.resource), entity, units, priority)
        }) {
            self.start(customer);
            // Mostly as the header asks.
            let evicts = !self.script.random().is_multiple_of(8);
            while evicts && self.busy() > self.servers {
                self.next_victim();
                let victim = self.holders[self.weakest().unwrap()];
                assert!(victim.priority < priority);
                self.evict_one(victim.entity, self.script.random().is_multiple_of(2));
            }
        }
    }

    fn release(&mut self) {
        let entity = self.entity(&self.holders);
        let index = self.holders.iter().position(|it| it.entity == entity);
        let stayed = ask(unless(index.is_some(), NOT_FOUND), |out| {
            nextev_resource_release(Some(self.resource), entity, out)
        });
        assert_eq!(stayed, index.map(|index| self.now.minus(self.holders.remove(index).requested)));
        self.released += u64::from(index.is_some());
        self.note();
    }

    fn serve_next(&mut self) {
        let (mut waited, mut resumed) = (MaybeUninit::uninit(), MaybeUninit::uninit());
        let expected = unless(self.first_fits(), EMPTY);
        let served = ask(expected, |out| {
            nextev_resource_serve_next(
                Some(self.resource),
                out,
                Some(&mut waited),
                Some(&mut resumed),
            )
        });
        if let Some(entity) = served {
            let first = self.line.remove(0);
            let told = unsafe { (entity, waited.assume_init(), resumed.assume_init()) };
            assert_eq!(told, (first.entity, self.now.minus(first.since), first.resumes));
            self.start(first);
        }
    }

    fn withdraw(&mut self) {
        let entity = self.entity(self.script.pick(&[&self.line, &self.line, &self.holders]));
        let index = self.line.iter().position(|it| it.entity == entity);
        assert_eq!(
            in_library(|| nextev_resource_withdraw(Some(self.resource), entity)),
            unless(index.is_some(), NOT_FOUND)
        );
        self.history.withdrawn += index.map(|index| self.line.remove(index)).iter().len() as u64;
        self.note();
    }

    fn next_victim(&mut self) {
        let (weakest, mut priority) =
            (self.weakest().map(|it| self.holders[it]), MaybeUninit::uninit());
        let told = ask(unless(weakest.is_some(), EMPTY), |out| {
            nextev_resource_next_victim(Some(self.resource), out, Some(&mut priority))
        });
        assert_eq!(
            told.map(|it| (it, unsafe { priority.assume_init() })),
            weakest.map(|it| (it.entity, it.priority))
        );
    }

    fn evict(&mut self) {
        let entity = self.entity(self.script.pick(&[&self.holders, &self.holders, &self.line]));
        self.evict_one(entity, self.script.pick(&[true, false]));
    }

    fn evict_one(&mut self, entity: *mut c_void, requeue: bool) {
        let index = self.holders.iter().position(|it| it.entity == entity);
        assert_eq!(
            in_library(|| nextev_resource_evict(Some(self.resource), entity, requeue)),
            unless(index.is_some(), NOT_FOUND)
        );
        if let Some(victim) = index.map(|index| self.holders.remove(index)) {
            self.preempted += 1;
            if requeue { self.rejoin(victim) } else { self.note() }
        }
    }

    fn set_priority(&mut self) {
        let entity = self.entity(self.script.pick(&[&self.holders, &self.line]));
        let (Customer { priority, .. }, invalid, _) = self.customer();
        let expected =
            first_of([invalid, unless(self.everyone().any(|it| it == entity), NOT_FOUND)]);
        assert_eq!(
            in_library(|| nextev_resource_set_priority(Some(self.resource), entity, priority)),
            expected
        );
        if expected != OK {
            return;
        }
        self.holders
            .iter_mut()
            .filter(|it| it.entity == entity)
            .for_each(|it| it.priority = priority);
        if let Some(index) = self.line.iter().position(|it| it.entity == entity) {
            let customer = Customer { priority, ..self.line.remove(index) };
            let index = if self.discipline == RANDOM { index } else { self.place(priority, false) };
            self.line.insert(index, customer);
        }
    }

    fn reload(&mut self) {
        let entities: Vec<_> = self.everyone().collect();
        let new = || nextev_resource_new(Some(self.calendar), 7, (self.discipline + 1) % 3);
        let load = |it: Option<&mut _>, bytes, size| unsafe {
            nextev_resource_load(it, bytes, size, entities.as_ptr(), entities.len())
        };
        self.script.reload(self.resource, nextev_resource_save, new, load, nextev_resource_free);
    }

    fn forget(&mut self) {
        self.history = History::new(self.now, self.line.len());
        (self.usage, self.released, self.preempted) = Default::default();
    }

    fn rare(&mut self) {
        let resource = Some(&mut *self.resource);
        match self.script.byte() % 8 {
            0 => {
                assert_eq!(in_library(|| nextev_resource_reset(resource)), OK);
                (self.holders, self.line) = Default::default();
                self.forget();
            }
            1 => {
                assert_eq!(nextev_resource_reset_stats(resource), OK);
                self.forget();
            }
            2 => {
                self.now = reset(self.calendar, self.script);
                for it in self.holders.iter_mut().chain(&mut self.line) {
                    (it.requested, it.since) = (self.now, self.now);
                }
                self.forget();
            }
            3 => {
                self.limit = self.script.pick(&[0, 3, usize::MAX, usize::MAX]);
                assert_eq!(nextev_resource_set_line_limit(resource, self.limit), OK);
            }
            _ => {
                self.servers = self.script.pick(&[0, 1, 2, 5, 40, 300]);
                assert_eq!(in_library(|| nextev_resource_set_servers(resource, self.servers)), OK);
            }
        }
        self.note();
    }

    fn check(&self) {
        let resource = Some(&*self.resource);
        assert!(self.everyone().eq(self.entities()));
        assert_eq!(
            [nextev_resource_busy(resource), nextev_resource_waiting(resource)],
            [self.busy(), self.line.len()]
        );
        self.history.check(
            read(|out, size| unsafe { nextev_resource_line_stats(resource, out, size) }),
            self.now,
        );
        let stats = read(|out, size| unsafe { nextev_resource_server_stats(resource, out, size) });
        assert_eq!([stats.servers, stats.busy], [self.servers as u64, self.busy() as u64]);
        assert_eq!([stats.released, stats.preempted], [self.released, self.preempted]);
        let busy = mean(&held(&self.usage, self.now, |[busy, _]| busy as f64));
        let on_duty =
            mean(&held(&self.usage, self.now, |[busy, servers]| busy.max(servers) as f64));
        assert_close(stats.mean_busy, busy);
        assert_close(stats.utilisation, busy / on_duty);
    }
}

pub fn play<C: Clock>(script: &Script) -> Summary {
    let (discipline, servers) = (script.pick(&[0, LIFO, RANDOM]), script.pick(&[1, 3, 40]));
    let calendar = in_library(|| nextev_calendar_new(C::ID));
    let resource =
        in_library(|| nextev_resource_new(unsafe { calendar.as_mut() }, servers, discipline));
    let mut summary = Summary::default();
    if let (Some(resource), Some(calendar)) = unsafe { (resource.as_mut(), calendar.as_mut()) } {
        let now = C::default();
        let mut model = Model {
            script,
            resource,
            calendar,
            discipline,
            priorities: script.pick(&[1, 3, 1000]),
            most_units: script.pick(&[1, 3, 8]),
            now,
            servers,
            limit: usize::MAX,
            draws: SplitMix64::seed_from_u64(0),
            must_serve: false,
            holders: Vec::new(),
            line: Vec::new(),
            history: History::new(now, 0),
            usage: vec![(now, [0, servers])],
            released: 0,
            preempted: 0,
            calls: 0,
        };
        while !script.is_over() {
            match script.byte() % 64 {
                0..14 => model.call(Model::request, false),
                14..17 => model.call(Model::preempt, true),
                17..20 => model.call(Model::overbook, true),
                20..30 => model.call(Model::release, true),
                30..39 => model.call(Model::serve_next, false),
                39 => model.call(Model::evict, true),
                40 => model.call(Model::set_priority, true),
                41 => model.call(Model::next_victim, false),
                42..45 => model.call(Model::withdraw, true),
                45 => (0..script.count() / 4).for_each(|_| model.call(Model::request, false)),
                46 => {
                    let call = script.pick(&[Model::preempt, Model::overbook]);
                    (0..script.count() / 4).for_each(|_| model.call(call, true));
                }
                47 => (0..script.count() / 4).for_each(|_| model.call(Model::serve_next, false)),
                48..56 => {
                    model.now = model.now.plus(C::units(i64::from(script.byte() % 16)));
                    assert_eq!(C::ADVANCE_TO(Some(model.calendar), model.now), OK);
                }
                56..60 => model.check(),
                60 => model.call(Model::reload, false),
                _ => model.call(Model::rare, true),
            }
        }
        model.check();
        summary.operations = model.calls;
    }
    assert_eq!(
        in_library(|| unsafe { [nextev_calendar_free(calendar), nextev_resource_free(resource)] }),
        [OK; 2]
    );
    summary
}
