//! What the Rust API has beyond the C API, which the property tests cover.

use nextev::*;
use std::rc::Rc;
use std::sync::mpsc::channel;

fn calendar_of(events: &[(f64, char)]) -> Calendar<char, f64> {
    let mut calendar = Calendar::new().unwrap();
    for &(time, letter) in events {
        calendar.post(time, 0, letter).unwrap();
    }
    calendar
}

#[test]
fn runs_end_where_they_should() {
    let mut calendar = calendar_of(&[(0.5, 'a'), (1.5, 'b'), (2.0, '.'), (2.0, 'c'), (2.0, 'd')]);
    let mut log = String::new();
    let mut note = |calendar: &mut Calendar<_, _>, event: Event<char, f64>| {
        log.push(event.payload);
        if event.payload == '.' {
            calendar.stop();
        }
    };
    assert_eq!(calendar.run_before(1.5, &mut note), Ok(Outcome::Done));
    assert_eq!((calendar.now(), calendar.len()), (1.5, 4));
    assert_eq!(calendar.run_until(1.0, &mut note), Err(Error::TimeInPast));
    assert_eq!(calendar.run_until(9.0, &mut note), Ok(Outcome::Stopped));
    calendar.set_same_time_limit(2);
    assert_eq!(calendar.run(&mut note), Err(Error::Livelock));
    assert_eq!(calendar.pop_until(2.0).unwrap().map(|event| event.payload), Some('d'));
    assert_eq!(log, "ab.c");
    assert_eq!(format!("{calendar:?}"), "Calendar { now: 2.0, len: 0, .. }");
}

#[test]
fn the_trace_tells_of_everything() {
    let (mut calendar, (sender, told)) = (calendar_of(&[]), channel());
    let hook = move |action, it: Event<&char, f64>| sender.send((action, *it.payload, it.time));
    calendar.set_trace(Some(Box::new(move |action, event| hook(action, event).unwrap())));
    let token = calendar.post(1.0, 0, 'a').unwrap();
    calendar.post_ahead(2.0, 0, 'b').unwrap();
    calendar.post_in(2.0, 0, 'c').unwrap();
    calendar.reschedule(token, 3.0).unwrap();
    calendar.cancel_if(|event| *event.payload == 'c').unwrap();
    calendar.pop();
    calendar.cancel_all().unwrap();
    use Action::*;
    let posts = [(Post, 'a', 1.0), (Post, 'b', 2.0), (Post, 'c', 2.0)];
    let rest = [(Reschedule, 'a', 3.0), (Cancel, 'c', 2.0), (Run, 'b', 2.0), (Cancel, 'a', 3.0)];
    assert_eq!(Vec::from_iter(told.try_iter()), [&posts[..], &rest].concat());
}

#[test]
fn a_refusal_hands_the_item_back() {
    let refused = calendar_of(&[]).post(f64::NAN, 0, 'a').unwrap_err();
    assert_eq!((refused.error, refused.item), (Error::InvalidTime, 'a'));
    assert_eq!(refused.to_string(), Error::InvalidTime.to_string());
    assert_eq!(format!("{refused:?}"), "Refused { error: InvalidTime, .. }");
    let mut list: QueueList<String> = QueueList::new(Discipline::Lifo);
    list.insert("one".into(), 0.0).unwrap();
    assert_eq!(list.insert("one".into(), 1.0).unwrap_err().item, "one");
    assert!(list.iter().eq(["one"]));
}

#[test]
fn every_payload_is_dropped_once() {
    let payload = Rc::new(());
    let (mut calendar, mut queue) = (Calendar::new().unwrap(), EventQueue::default());
    let mut list: QueueList<_> = QueueList::new(Discipline::Random);
    for last_round in [false, true] {
        let mut tokens = Vec::new();
        for time in 0..300 {
            tokens.push(calendar.post(time, time % 3, payload.clone()).unwrap());
            queue.insert(time, payload.clone()).unwrap();
            list.insert((time, payload.clone()), 0.0).unwrap();
        }
        for &token in &tokens[100..200] {
            calendar.cancel(token).unwrap();
            assert!(calendar.pop().is_some() && queue.pop().is_some() && list.pop_last().is_some());
            calendar.shrink_to_fit().unwrap();
        }
        assert_eq!(Rc::strong_count(&payload), 1 + calendar.len() + queue.len() + list.len());
        assert!(!calendar.is_empty() && !queue.is_empty() && !list.is_empty());
        if !last_round {
            calendar.reset();
            queue.clear();
            list.clear();
            assert!(calendar.is_empty() && queue.is_empty() && list.is_empty());
            assert_eq!(Rc::strong_count(&payload), 1);
        }
    }
    drop((calendar, queue, list));
    assert_eq!(Rc::strong_count(&payload), 1);
}

#[test]
fn the_structures_move_between_threads() {
    let mut calendar = calendar_of(&[(4.0, 'a')]);
    let mut list = QueueList::new(Discipline::Fifo);
    list.follow(&calendar).unwrap();
    list.insert('b', 0.0).unwrap();
    let queue: EventQueue<char> = EventQueue::new();
    let moved = std::thread::spawn(move || (calendar.pop().is_some(), list.waited(&'b'), queue));
    assert!(matches!(moved.join().unwrap(), (true, Some(4.0), _)));
}

#[test]
fn queues_show_their_state() {
    let mut queue = EventQueue::new();
    let mut list: QueueList<char> = QueueList::new(Discipline::Lifo);
    for (time, letter) in [(3, 'a'), (5, 'b')] {
        queue.insert(time, letter).unwrap();
        list.insert(letter, 0.0).unwrap();
    }
    queue.pop();
    assert_eq!(format!("{queue:?}"), "EventQueue { len: 1, last_time: Some(3), .. }");
    assert_eq!(format!("{list:?}"), "['b', 'a']");
}

#[test]
fn a_stop_holds_through_a_nested_run() {
    let mut calendar = calendar_of(&[(1.0, 'a'), (2.0, 'b')]);
    let outer = calendar.run(|calendar, _| {
        calendar.stop();
        assert_eq!(calendar.run(|_, _| unreachable!()), Ok(Outcome::Stopped));
    });
    assert_eq!((outer, calendar.len()), (Ok(Outcome::Stopped), 1));
    assert_eq!(calendar.step(|_, event| event.payload), Some('b'));
}

#[test]
fn another_thread_can_end_a_run() {
    let mut calendar = calendar_of(&[]);
    calendar.post_every(0.0, 1.0, 0, 'a').unwrap();
    let (interrupter, (sender, started)) = (calendar.interrupter(), channel());
    let watchdog = std::thread::spawn(move || started.recv().map(|()| interrupter.interrupt()));
    assert_eq!(calendar.run(|_, _| _ = sender.send(())), Ok(Outcome::Stopped));
    assert!(watchdog.join().unwrap().is_ok());
}

#[test]
fn events_are_found_by_their_payload() {
    let mut calendar = calendar_of(&[(3.0, 'a'), (1.0, 'b'), (2.0, 'a')]);
    assert_eq!(calendar.find(|&letter| letter == 'a').map(|event| event.time), Some(2.0));
    assert_eq!(calendar.cancel_data(&'a'), Ok(2));
    assert!(calendar.iter().map(|event| *event.payload).eq(['b']));
}

#[test]
fn a_report_has_two_lines_whatever_its_title() {
    struct Growing(std::cell::Cell<usize>);
    impl std::fmt::Display for Growing {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str(&"x".repeat(self.0.replace(self.0.get() + 9)))
        }
    }
    let list: QueueList<char> = QueueList::new(Discipline::Fifo);
    let reports =
        [list.report("a\r\n{b}\u{2028}%s").to_string(), list.report(Growing(9.into())).to_string()];
    for (report, title) in reports.iter().zip(["a  {b} %s  FIFO", "xxxxxxxxx"]) {
        assert!(report.lines().count() == 2 && report.lines().nth(1).unwrap().starts_with(title));
    }
}

#[test]
fn a_model_goes_through_one_stream() -> std::io::Result<()> {
    let build = || {
        let calendar = Calendar::<u32, f64>::new().unwrap();
        let (mut line, desk) = (
            QueueList::new(Discipline::Fifo),
            nextev::Resource::new(&calendar, 1, Discipline::Fifo),
        );
        line.follow(&calendar).unwrap();
        (nextev::Level::new(&calendar, 0.0).unwrap(), calendar, line, desk, nextev::Tally::new())
    };
    let (mut level, mut calendar, mut line, mut desk, mut tally) = build();
    let (gone, kept) =
        (calendar.post(1.0, 0, 1).unwrap(), calendar.post_every(2.0, 3.0, 0, 2).unwrap());
    line.insert(kept, 0.0).unwrap();
    assert!(desk.request("Ada".to_owned(), 0.0).unwrap());
    calendar.pop();
    level.set(4.0).and(tally.add(7.0))?;
    let mut bytes = Vec::new();
    calendar.save(&mut bytes)?;
    line.save(&mut bytes)?;
    desk.save_with(&mut bytes, |name, out| out.write_all(name.as_bytes()))?;
    level.save(&mut bytes).and(tally.save(&mut bytes))?;

    let load = |mut input: &[u8]| -> std::io::Result<_> {
        let (mut level, mut calendar, mut line, mut desk, mut tally) = build();
        calendar.load(&mut input)?;
        line.load(&mut input)?;
        desk.load_with(&mut input, |input| std::io::read_to_string(input))?;
        level.load(&mut input)?;
        tally.load(&mut input).map(|()| (level, calendar, line, desk, tally))
    };
    let cause = |bytes: &[u8]| load(bytes).unwrap_err().downcast::<Error>().unwrap();
    for at in 0..bytes.len() {
        assert_eq!(cause(&bytes[..at]), Error::Damaged);
        bytes[at] ^= 1;
        assert_eq!(cause(&bytes), Error::Damaged);
        bytes[at] ^= 1;
    }
    let refused = Calendar::<u32>::new()?.load(&bytes[..]).unwrap_err();
    assert_eq!(refused.downcast::<Error>()?, Error::WrongClock);

    let (level, mut calendar, line, mut desk, tally) = load(&bytes)?;
    assert!(!calendar.is_pending(gone) && line.first() == Some(&kept));
    assert_eq!(
        [0; 2].map(|_| calendar.pop().map(|it| (it.time, it.token))),
        [Some((2.0, kept)), Some((5.0, kept))]
    );
    assert_eq!((level.stats().mean, tally.stats().max), (3.2, 7.0));
    assert_eq!(desk.release(&"Ada".to_owned()), Some(("Ada".to_owned(), 5.0)));
    Ok(())
}

#[test]
fn an_event_queue_drops_each_event_of_its_groups_once() {
    let event = std::rc::Rc::new(());
    let mut queue = EventQueue::new();
    for round in 0..2 {
        (0..5000).for_each(|index| queue.insert(index % 7, event.clone()).unwrap());
        (0..1000).for_each(|_| drop(queue.pop()));
        assert_eq!(std::rc::Rc::strong_count(&event), 4001);
        if round == 0 {
            queue.clear();
        }
    }
    drop(queue);
    assert_eq!(std::rc::Rc::strong_count(&event), 1);
}

#[test]
fn saved_events_that_share_an_order_are_refused() {
    // The first two are recent, or far older than the third.
    for posts_between in [0, 1000] {
        let mut calendar: Calendar<u8> = Calendar::new().unwrap();
        (0..2).for_each(|_| _ = calendar.post(1, 0, 0).unwrap());
        let last = calendar.post(1, 0, 0).unwrap();
        (0..posts_between).for_each(|_| calendar.reschedule(last, 1).unwrap());
        let mut bytes = Vec::new();
        calendar.save(&mut bytes).unwrap();
        calendar.load(&bytes[..]).unwrap();

        let end = usize::from(u16::from_le_bytes([bytes[12], bytes[13]])) - 4;
        let order = end - 3 * 21 + 16;
        bytes.copy_within(order..order + 4, order + 21);
        // SAFETY: there are so many bytes.
        let checksum = unsafe { nextev::internals::nextev_checksum(bytes.as_ptr().cast(), end) };
        bytes[end..end + 4].copy_from_slice(&checksum.to_le_bytes());
        let refusal = calendar.load(&bytes[..]).unwrap_err();
        assert_eq!(refusal.to_string(), Error::Damaged.to_string());
    }
}
