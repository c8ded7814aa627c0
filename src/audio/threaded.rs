//! A stream whose machine, chips and resampler work at the same time, each a second behind the last.

use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::thread::{self, JoinHandle};
use std::{io, panic};

use super::feed::{WriteBatch, WriteFeed};
use super::renderer::{MOST_BLOCKS, Renderer};
use super::resampler::Resampler;
use crate::machine::Fault;

/// How many batches a thread may finish before the next takes them.
const QUEUE: usize = 3;

/// Steps for each channel.
type ChannelSteps = Vec<Vec<f32>>;

/// A [`Stream`](super::Stream) that can only be read. Its threads end soon after it is dropped.
pub struct ThreadedStream {
    mixes: Receiver<Result<ChannelSteps, Fault>>,
    /// Takes the buffers back, since fresh ones would cost page faults.
    spent: Sender<ChannelSteps>,
    /// The chips' thread, and then the machine's.
    threads: Vec<JoinHandle<()>>,
    resampler: Resampler,
    /// The last batch's frames, of which `taken` samples have been read.
    ready: Vec<f32>,
    taken: usize,
}

impl ThreadedStream {
    /// After `blocks`, it goes on a block at a time, so that little is rendered in vain.
    pub(super) fn start(
        mut feed: WriteFeed,
        mut renderer: Renderer,
        resampler: Resampler,
        ready: Vec<f32>,
        mut blocks: usize,
    ) -> io::Result<Self> {
        let (batch_sender, batches) = sync_channel(QUEUE);
        let (mix_sender, mixes) = sync_channel(QUEUE);
        let (spent, spare) = channel::<ChannelSteps>();
        let machine = thread::Builder::new()
            .name("machine".into())
            .spawn(move || {
                loop {
                    let mut batch = WriteBatch::default();
                    let outcome = feed.next(blocks.clamp(1, MOST_BLOCKS), &mut batch);
                    blocks = blocks.saturating_sub(batch.blocks);
                    if batch_sender.send(outcome.map(|()| batch)).is_err() {
                        break;
                    }
                }
            })?;
        let chips = thread::Builder::new().name("chips".into()).spawn(move || {
            let mut render = |batch: WriteBatch| {
                let mut mix = spare.try_recv().unwrap_or_default();
                mix.resize_with(renderer.channels(), Vec::new);
                renderer.render(&batch, &mut mix);
                mix
            };
            batches
                .iter()
                .try_for_each(|batch| mix_sender.send(batch.map(&mut render)).ok());
        })?;
        Ok(Self {
            mixes,
            spent,
            threads: vec![chips, machine],
            resampler,
            ready,
            taken: 0,
        })
    }

    /// As [`Stream::channels`](super::Stream::channels).
    pub fn channels(&self) -> usize {
        self.resampler.steps.len()
    }

    /// Fills `out` with interleaved samples.
    pub fn read(&mut self, mut out: &mut [f32]) -> Result<(), Fault> {
        while !out.is_empty() {
            if self.taken == self.ready.len() {
                self.resample_next()?;
            }
            let (now, later) = out.split_at_mut(out.len().min(self.ready.len() - self.taken));
            now.copy_from_slice(&self.ready[self.taken..][..now.len()]);
            self.taken += now.len();
            out = later;
        }
        Ok(())
    }

    fn resample_next(&mut self) -> Result<(), Fault> {
        let mut mix = match self.mixes.recv() {
            Ok(mix) => mix?,
            Err(hung_up) => {
                // The threads outlast their reader unless one has panicked, which is passed on as
                // if its work had been done here.
                let cause = self
                    .threads
                    .drain(..)
                    .find_map(|thread| thread.join().err());
                panic::resume_unwind(cause.unwrap_or_else(|| Box::new(hung_up)))
            }
        };
        for (steps, more) in self.resampler.steps.iter_mut().zip(&mut mix) {
            steps.append(more);
        }
        self.spent.send(mix).ok();
        self.taken = 0;
        self.resampler.drain(&mut self.ready);
        Ok(())
    }
}
