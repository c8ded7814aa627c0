//! The work that the drive's ROM leaves to the host, which it calls with a JAM.

use super::board::SERIAL_VIA;
use super::controller::{DONE, RESULT_TO_ERROR};
use super::dos::{self, BusRole};
use super::{Drive, ProcessorState, rom};
use crate::chips::cpu::{Cpu, Next};
use crate::formats::disk::gcr::{self, Ring, SectorHeader};
use crate::formats::disk::sectors_on;
use crate::media::{DiskDrive, checksum};

/// The GCR of a data block is 325 bytes: a buffer, and this many more at the top of the stack's page.
const OVERFLOW: usize = 69;
const OVERFLOW_START: u16 = 0x0200 - OVERFLOW as u16;

impl Drive {
    /// Serves the JAM that the processor has stopped at, and says whether it was a call to us.
    pub(super) fn serve(&mut self) -> bool {
        let Cpu {
            pc: entry, a, x, ..
        } = self.cpu;
        (self.cpu.pc, self.cpu.next) = (entry.wrapping_add(1), Next::Instruction);
        self.board.changes = 1;
        match entry {
            rom::RESET => {
                self.reset();
                self.cpu.pc = rom::IDLE;
            }
            rom::WARM_RESET => {
                self.warm_reset();
                self.cpu.pc = rom::IDLE;
            }
            rom::REST => self.rest(),
            rom::ATTENTION if self.is_hailed => self.sleep(),
            rom::ATTENTION => self.state = ProcessorState::Serving,
            rom::TAKE_COMMAND => self.take_bus_command(a),
            rom::END_COMMANDS => self.end_bus_commands(),
            rom::TAKE_DATA => self.listen(a),
            rom::FETCH_DATA => {
                let next = self.next_to_talk();
                self.cpu.flags.carry = next.is_none();
                (self.cpu.a, self.cpu.flags.zero) = next.unwrap_or_default();
            }
            rom::DATA_TAKEN => drop(self.talk()),

            rom::NEXT_JOB => self.next_job(),
            rom::CONTINUE_JOB | rom::READ_SECTOR | rom::WRITE_SECTOR | rom::SEEK_HEADER => {
                let code = match entry {
                    rom::READ_SECTOR => 0x00,
                    rom::WRITE_SECTOR => 0x10,
                    rom::SEEK_HEADER => 0x30,
                    _ => self.variable(rom::JOB_CODE),
                };
                self.cpu.a = self.transfer(code);
                self.cpu.pc = rom::END_JOB;
            }
            rom::START_MOTOR => self.start_motor(),
            rom::STOP_MOTOR => self.stop_motor_soon(),
            rom::TEND_MECHANISM => self.tend_mechanism(),
            rom::SECTORS_ON => {
                self.cpu.x = gcr::zone_of(a);
                self.give(sectors_on(DiskDrive::Cbm1541, a) as u8);
            }

            rom::INITIALISE | rom::INITIALISE_DRIVE | rom::INITIALISE_IF_CHANGED => {
                self.initialise();
                self.give(0);
            }
            rom::SEEK_TRACK => {
                let sector = self.variable(rom::SECTOR);
                self.visit([x, sector]);
                self.give(DONE);
            }
            rom::REPORT_OK => self.report(dos::OK),
            rom::REPORT_ERROR | rom::NOTE_ERROR => self.report(a / 0x10 * 10 + a % 0x10),
            rom::REPORT_RESULT => self.report((a & 0x0F) + RESULT_TO_ERROR),
            _ if self.serve_gcr(entry) => {}
            _ => {
                (self.cpu.pc, self.cpu.next) = (entry, Next::Jammed);
                return false;
            }
        }
        true
    }

    /// The routines that encode and decode. Says whether the entry is one of them.
    fn serve_gcr(&mut self, entry: u16) -> bool {
        let buffer = self.pointer(rom::BUFFER_POINTER);
        let page = buffer & 0xFF00;
        match entry {
            rom::CHECKSUM => {
                let sum = checksum(&self.variables::<256>(buffer));
                (self.cpu.y, self.cpu.a) = (0, sum);
            }
            rom::DECODE_BLOCK | rom::DECODE_WRITTEN_BLOCK => {
                let head = self.variables::<256>(page);
                let block = match entry {
                    rom::DECODE_BLOCK => {
                        [&head[..], &self.variables::<OVERFLOW>(OVERFLOW_START - 1)].concat()
                    }
                    _ => [&self.variables::<OVERFLOW>(OVERFLOW_START)[..], &head].concat(),
                };
                let ([mark, bytes @ .., checksum], _) = Ring(&block).decode::<258>(0);
                self.store(page, &bytes);
                self.store(rom::BUFFER_POINTER, &[0]);
                self.store(rom::BLOCK_MARK, &[mark]);
                self.store(rom::BLOCK_CHECKSUM, &[checksum]);
                self.store(rom::IS_ENCODED, &[0]);
            }
            rom::ENCODE_BLOCK => {
                let (mark, checksum) = (
                    self.variable(rom::DATA_MARK),
                    self.variable(rom::BLOCK_CHECKSUM),
                );
                let block = gcr::encode_data(mark, &self.variables::<256>(page), checksum);
                self.store(OVERFLOW_START, &block[..OVERFLOW]);
                self.store(page, &block[OVERFLOW..]);
                self.store(rom::BUFFER_POINTER, &[0]);
                self.store(rom::IS_ENCODED, &[1]);
            }
            rom::COPY_OVERFLOW => {
                let bytes = self.variables::<OVERFLOW>(OVERFLOW_START);
                self.store(buffer, &bytes);
            }
            rom::DECODE_GROUP => self.decode_group(0),
            rom::DECODE_GROUP_TAIL => self.decode_group(1),
            rom::ENCODE_GROUP => {
                for byte in gcr::encode(&self.variables::<4>(rom::GROUP)) {
                    let place = self.next_in_group(rom::SAVED_PAGE);
                    self.store(place, &[byte]);
                }
            }
            rom::DECODE_HEADER => {
                let header = Ring(&self.variables::<10>(rom::HEADER_GCR)).header(0);
                self.note_header(header);
            }
            rom::WANT_JOB_HEADER => {
                let place = self.pointer(rom::SECTOR_POINTER);
                let ([track, sector], id) = (self.variables(place), self.variables(rom::DISK_ID));
                self.note_header(SectorHeader::new(track, sector, id));
            }
            rom::SUM_HEADER => {
                let sum = checksum(&self.variables::<4>(rom::HEADER));
                self.store(rom::HEADER + 4, &[sum]);
            }
            rom::ENCODE_HEADER => {
                let [first, second, track, sector, checksum] = self.variables(rom::HEADER);
                let (mark, id) = (self.variable(rom::HEADER_MARK), [first, second]);
                self.store(
                    rom::HEADER_GCR,
                    &SectorHeader {
                        mark,
                        checksum,
                        sector,
                        track,
                        id,
                    }
                    .encode(0),
                );
            }
            _ => return false,
        }
        true
    }

    /// Decodes the five bytes of GCR at the index, of which the buffer lacks the first `missing`.
    fn decode_group(&mut self, missing: usize) {
        let mut group = [0; 5];
        for byte in &mut group[missing..] {
            let place = self.next_in_group(rom::NEXT_PAGE);
            *byte = self.variable(place);
        }
        self.store(rom::GROUP, &Ring(&group).decode::<4>(0).0);
    }

    /// Steps the index into the buffer, and gives the address that it had. At the buffer's end it
    /// goes on in the page that a variable names.
    fn next_in_group(&mut self, next_page: u16) -> u16 {
        let index = self.variable(rom::GROUP_INDEX);
        let address = self.pointer(rom::BUFFER_POINTER).wrapping_add(index.into());
        self.cpu.y = index.wrapping_add(1);
        if self.cpu.y == 0 {
            let [page, offset] = self.variables(next_page);
            self.store(rom::BUFFER_POINTER + 1, &[page]);
            self.cpu.y = if next_page == rom::NEXT_PAGE {
                offset
            } else {
                0
            };
        }
        self.store(rom::GROUP_INDEX, &[self.cpu.y]);
        address
    }

    /// Sleeps, unless the computer is calling on the lines or a job is not done.
    fn rest(&mut self) {
        if self.board.computer.latest().atn && !self.is_hailed {
            self.cpu.pc = rom::ATTENTION;
        } else if self.is_hailed || self.pending_job().is_none() {
            self.sleep();
        }
    }

    fn next_job(&mut self) {
        let Some(job) = self.pending_job() else {
            self.cpu.pc = rom::END_INTERRUPT;
            return;
        };
        match self.begin_job(job) {
            Some(result) => (self.cpu.a, self.cpu.pc) = (result, rom::END_JOB),
            None => {
                self.state = ProcessorState::Running;
                (self.cpu.y, self.cpu.pc) = (job, self.pointer(rom::BUFFER_POINTER));
                self.give(0);
            }
        }
    }

    /// Goes on as the commands under ATN have asked. They may also have started a program's code.
    fn end_bus_commands(&mut self) {
        self.cpu.pc = match self.dos.role() {
            BusRole::Listener => rom::LISTEN,
            BusRole::Talker => rom::TURN_ROUND,
            BusRole::Idle => rom::IDLE,
        };
        // A refusal is kept by DOS, and explains the silence that follows.
        if self.obey_message().is_err() {
            self.cpu.pc = rom::IDLE;
        }
    }

    /// Leaves the lines as DOS has them between bytes: a listener holds DATA low.
    pub(super) fn release_bus(&mut self) {
        let data = if self.dos.role() == BusRole::Listener {
            rom::DATA_OUT as u8
        } else {
            0
        };
        self.board.poke(SERIAL_VIA, data);
    }

    fn give(&mut self, byte: u8) {
        self.cpu.a = byte;
        (self.cpu.flags.zero, self.cpu.flags.negative) = (byte == 0, byte >= 0x80);
    }

    /// Stacks an address for an RTS to go to.
    pub(super) fn push_return(&mut self, address: u16) {
        self.cpu.s = self.cpu.s.wrapping_sub(2);
        self.store(
            Cpu::STACK + u16::from(self.cpu.s) + 1,
            &(address - 1).to_le_bytes(),
        );
    }
}
