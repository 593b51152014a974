//! The files with items that `data/saved` describes.

use nextev::{Calendar, Discipline, Error, QueueList, Resource};

struct Model {
    calendar: Calendar<f64>,
    line: QueueList<i32>,
    desk: Resource<i16>,
}

impl Model {
    fn new() -> Self {
        let calendar = Calendar::new().unwrap();
        let mut line = QueueList::new(Discipline::Fifo);
        line.follow(&calendar).unwrap();
        let desk = Resource::new(&calendar, 1, Discipline::Fifo);
        Self { calendar, line, desk }
    }

    fn started() -> Self {
        let mut it = Self::new();
        it.calendar.post(1, 0, 0.0).unwrap();
        it.calendar.post(5, 0, 1.5).unwrap();
        it.calendar.post(5, 1, -2.25).unwrap();
        it.calendar.post_every(4, 3, 0, 1e100).unwrap();
        it.calendar.pop().unwrap();
        it.line.insert(42, 0.0).unwrap();
        it.line.insert(-7, 1.0).unwrap();
        it.desk.request(0x1234, 0.0).unwrap();
        it.desk.request(-3, 0.0).unwrap();
        it
    }

    fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.calendar.save(&mut bytes).unwrap();
        self.line.save(&mut bytes).unwrap();
        self.desk.save(&mut bytes).unwrap();
        bytes
    }
}

fn stored(language: &str) -> Vec<u8> {
    std::fs::read(format!("tests/data/saved/items/{language}-1.nextev")).unwrap()
}

#[test]
fn what_each_language_saved_loads() {
    for language in ["rust", "cpp", "java"] {
        let bytes = stored(language);
        let mut input = &bytes[..];
        let mut it = Model::new();
        it.calendar.load(&mut input).unwrap();
        it.line.load(&mut input).unwrap();
        it.desk.load(&mut input).unwrap();
        assert!(input.is_empty());
        assert!(it.line.iter().eq(&[-7, 42]));
        assert!(it.desk.iter().eq(&[0x1234, -3]));
        for value in [1e100, -2.25, 1.5, 1e100] {
            assert_eq!(it.calendar.pop().unwrap().payload, value);
        }
        assert_eq!(it.calendar.now(), 7);
    }
}

#[test]
fn the_same_calls_still_write_the_same_bytes() {
    assert_eq!(Model::started().save(), stored("rust"));
}

#[test]
fn items_have_a_size_but_no_type() {
    let mut calendar = Calendar::<i32>::new().unwrap();
    calendar.post(1, 0, 42).unwrap();
    let mut bytes = Vec::new();
    calendar.save(&mut bytes).unwrap();
    let narrower = Calendar::<i16>::new().unwrap().load(&bytes[..]);
    let wider = Calendar::<i64>::new().unwrap().load(&bytes[..]);
    for refused in [narrower, wider] {
        assert_eq!(refused.unwrap_err().downcast::<Error>().unwrap(), Error::Damaged);
    }
    let mut floats = Calendar::<f32>::new().unwrap();
    floats.load(&bytes[..]).unwrap();
    assert_eq!(floats.pop().unwrap().payload.to_bits(), 42);
}
