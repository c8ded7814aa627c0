//! The lock-free ring between the engine and the device's thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rtrb::{Consumer, Producer, RingBuffer};

/// Left and right.
pub type StereoFrame = [f32; 2];

/// Room for the engine's lead at the highest rate. Only the lead is ever filled.
const CAPACITY: usize = 16_384;
/// How long the device's thread waits for a late engine before it plays silence.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
/// A device that takes nothing for this long after an error has failed.
const RECOVERY: Duration = Duration::from_millis(500);

/// What the ring's two ends tell each other.
struct RingState {
    /// More frames are on their way, so an empty ring means that the engine is late.
    flowing: AtomicBool,
    failed: AtomicBool,
    created: Instant,
    /// When the device must have recovered, in milliseconds from `created`. 0 while it works.
    deadline: AtomicU64,
    engine: Thread,
}

/// Makes a ring that the calling thread will fill.
pub(super) fn ring() -> (RingWriter, RingReader) {
    let (producer, consumer) = RingBuffer::new(CAPACITY);
    let shared = Arc::new(RingState {
        flowing: AtomicBool::new(false),
        failed: AtomicBool::new(false),
        created: Instant::now(),
        deadline: AtomicU64::new(0),
        engine: thread::current(),
    });
    let writer = RingWriter {
        producer,
        shared: Arc::clone(&shared),
    };
    (writer, RingReader { consumer, shared })
}

/// The engine's end.
pub(super) struct RingWriter {
    producer: Producer<StereoFrame>,
    shared: Arc<RingState>,
}

impl RingWriter {
    pub fn queued(&self) -> usize {
        CAPACITY - self.producer.slots()
    }

    pub fn write(&mut self, frames: &[StereoFrame]) {
        if let Ok(chunk) = self.producer.write_chunk_uninit(frames.len()) {
            chunk.fill_from_iter(frames.iter().copied());
        }
        self.shared.flowing.store(true, Ordering::Release);
    }

    pub fn rest(&self) {
        self.shared.flowing.store(false, Ordering::Release);
    }

    pub fn has_failed(&self) -> bool {
        let deadline = Duration::from_millis(self.shared.deadline.load(Ordering::Relaxed));
        self.shared.failed.load(Ordering::Relaxed)
            || (!deadline.is_zero() && self.shared.created.elapsed() > deadline)
    }
}

impl Drop for RingWriter {
    fn drop(&mut self) {
        self.rest();
    }
}

/// The device's end. It takes no lock and allocates nothing.
pub struct RingReader {
    consumer: Consumer<StereoFrame>,
    shared: Arc<RingState>,
}

impl RingReader {
    /// The next frame, or `None` while nothing is playing.
    ///
    /// An empty ring in mid-tune is waited for: the device still has a period in hand, and one
    /// that asks for more than the ring holds gets it all, with no gap.
    pub fn pull(&mut self) -> Option<StereoFrame> {
        self.shared.deadline.store(0, Ordering::Relaxed);
        let mut waiting_since = None;
        loop {
            let flowing = self.shared.flowing.load(Ordering::Acquire);
            if let Ok(frame) = self.consumer.pop() {
                return Some(frame);
            }
            if !flowing {
                return None;
            }
            if waiting_since.get_or_insert_with(Instant::now).elapsed() > LONGEST_WAIT {
                self.shared.flowing.store(false, Ordering::Release);
            }
            self.shared.engine.unpark();
            thread::sleep(Duration::from_micros(200));
        }
    }

    pub fn failure_flag(&self) -> FailureFlag {
        FailureFlag(Arc::clone(&self.shared))
    }
}

/// Tells the engine that the device has failed.
#[derive(Clone)]
pub struct FailureFlag(Arc<RingState>);

impl FailureFlag {
    pub fn raise(&self) {
        self.0.failed.store(true, Ordering::Relaxed);
        self.0.engine.unpark();
    }

    /// For an error that may pass. It counts as a failure unless the device soon pulls again.
    pub fn doubt(&self) {
        let due = (self.0.created.elapsed() + RECOVERY).as_millis() as u64;
        let order = Ordering::Relaxed;
        let _ = self.0.deadline.compare_exchange(0, due, order, order);
        self.0.engine.unpark();
    }
}
