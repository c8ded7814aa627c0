//! BASIC programs, judged by what they print, what they leave in memory and how long they take.

use proptest::prelude::*;
use sidetrack::internals::basic::token;
use sidetrack::internals::hardware::{SidChip, SidModel};
use sidetrack::internals::log::Write;
use sidetrack::internals::machine::Machine;
use sidetrack::internals::media::{File, FileKind, Name, Program, Volume};
use sidetrack::internals::recipe::Place;
use sidetrack::internals::recipe::Step;
use sidetrack::internals::time::{Cycle, Seconds, Standard};

const START: u16 = 0x0801;

/// The lines are numbered 10, 20 and so on.
fn linked(lines: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (number, text) in (10u16..).step_by(10).zip(lines) {
        bytes.extend([&[1, 1][..], &number.to_le_bytes(), &text, &[0]].concat());
    }
    bytes.extend([0, 0]);
    token::relink(&mut bytes, START);
    bytes
}

fn tokenised(text: &str) -> Vec<u8> {
    linked(text.lines().map(|line| token::tokenise(line.as_bytes())))
}

fn started(bytes: Vec<u8>, standard: Standard) -> Machine {
    let chips = [SidChip::built_in(SidModel::Mos6581)];
    let mut machine = Machine::boot(standard, &chips).unwrap();
    let program = Program {
        name: Name::default(),
        address: START,
        bytes: bytes.into(),
    };
    machine.start(&program).unwrap();
    machine
}

fn loaded(text: &str) -> Machine {
    started(tokenised(text), Standard::Pal)
}

fn run(mut machine: Machine, seconds: f64) -> Machine {
    machine.apply(&Step::Wait(Seconds(seconds).into())).unwrap();
    machine
}

/// The rows between RUN and READY, with a bar between them.
fn screen(machine: &Machine) -> String {
    let letter = |&code: &u8| char::from(if code < 32 { code + 64 } else { code });
    let rows = (machine.ram()[0x0400..0x07E8].chunks(40))
        .map(|row| row.iter().map(letter).collect::<String>().trim().to_owned())
        .filter(|row| !["", "RUN", "READY."].contains(&row.as_str()));
    rows.collect::<Vec<_>>().join("|")
}

#[track_caller]
fn prints(program: &str, expected: &str) {
    assert_eq!(screen(&run(loaded(program), 3.0)), expected, "{program}");
}

fn is_pitch(write: &Write) -> bool {
    write.register == 0
}

/// The time of `statements`, between two writes to the sound chip.
fn time_of(set_up: &str, statements: &str, standard: Standard) -> Cycle {
    let time = |statements: &str| {
        let text = format!("{set_up}:S=54272:POKES,S/S:{statements}POKES,S/S:END\nRETURN");
        let mut machine = run(started(tokenised(&text), standard), 13.0);
        let writes: Vec<_> = machine
            .take_writes()
            .filter(is_pitch)
            .map(|write| write.cycle)
            .collect();
        writes[1] - writes[0]
    };
    time(&format!("{statements}:")) - time("")
}

#[test]
fn an_empty_loop_takes_as_long_as_on_a_real_machine() {
    for (standard, hertz, expected) in [
        (Standard::Pal, 985_248.0, 11.20),
        (Standard::Ntsc, 1_022_727.0, 10.88),
    ] {
        let seconds = time_of("I=0", "FORI=1TO10000:NEXT", standard).0 as f64 / hertz;
        println!("{standard}: {seconds:.3} s");
        assert!((seconds / expected - 1.0).abs() < 0.02, "{seconds}");
    }
}

#[test]
fn single_statements_take_about_what_was_measured_on_the_roms() {
    // With the screen and the timer off, nothing else takes time.
    let set_up = "A=1:B=49152:POKE56333,127:POKE53265,0:WAIT53265,128:WAIT53265,128,128";
    for (statement, expected) in [
        ("", 132),
        ("A=B", 1147),
        ("A=7", 1555),
        ("A=12345", 5914),
        ("A=.", 992),
        ("A=4.9", 5211),
        ("POKEB,A", 1945),
        ("POKE49152,A", 6941),
        ("A=PEEK(197)", 4532),
        ("A=RND(1)", 5104),
        ("A=A*B", 3129),
        ("A=SIN(B)", 25_947),
        ("FORA=1TO100", 4970),
        ("GOSUB20", 1280),
        ("RESTORE", 201),
        ("GETA", 1407),
        ("PRINT\"\"", 828),
    ] {
        let cycles = time_of(set_up, statement, Standard::Pal).0;
        println!("{statement}: {cycles} for {expected}");
        assert!(
            cycles.abs_diff(expected) * 4 < expected,
            "{statement}: {cycles}"
        );
    }
}

#[test]
fn expressions_follow_the_manuals_precedence() {
    prints("PRINT2+3*4;-2^2;8/4/2;2*-3;(1+2)*3", "14 -4  1 -6  9");
    prints(
        "PRINT1<2;2<=1;1<>1;NOT0;5AND3OR8;NOT1=2",
        "-1  0  0 -1  9 -1",
    );
    prints("A%=-1.5:PRINTA%;INT(2.7);SGN(-3);ABS(-4)", "-2  2 -1  4");
    prints("DEFFNA(X)=X*X+Y:X=5:Y=1:PRINTFNA(FNA(2));X", "26  5");
    prints("PRINTRND(1);RND(1)", ".185564016  .0468986348");
}

#[test]
fn strings_are_cut_joined_and_compared() {
    prints(
        "A$=\"HELLO\":PRINTLEFT$(A$,2)RIGHT$(A$,1)MID$(A$,2,2)MID$(A$,5)+CHR$(65)",
        "HEOELOA",
    );
    prints(
        "PRINTLEN(STR$(12));ASC(\"B\");VAL(\"1E2X\");\"A\"<\"AB\"",
        "3  66  100 -1",
    );
    prints(
        "PRINT\"A\",\"B\"TAB(13)\"C\"SPC(2)POS(0)",
        "A         B  C   16",
    );
    prints("TI$=\"010203\":PRINTTI$;INT(TI/60)", "010203 3723");
}

#[test]
fn garbage_is_collected_and_live_strings_survive() {
    prints(
        "POKE56,10:CLR:DIMA$(2):B$=\"K\"+\"EEP\":FORI=1TO200:A$(1)=CHR$(I)+\"XYZ\":NEXT\nPRINTB$MID$(A$(1),2)",
        "KEEPXYZ",
    );
    prints(
        "A$=\"\":F=0:F=FRE(0):A$=\"A\"+\"BC\":A$=A$+\"D\":PRINTF-FRE(0)",
        "4",
    );
}

#[test]
fn loops_and_jumps() {
    prints(
        "FORI=0TO1STEP.1:N=N+1:NEXT:FORJ=5TO1:N=N+100:NEXT:PRINTN",
        "110",
    );
    prints(
        "FORI=1TO2:FORJ=2TO1STEP-1:PRINTI*10+J;:NEXTJ,I",
        "12  11  22  21",
    );
    prints(
        "ON2GOSUB20,30:ON3GOTO20,20:PRINT3:END\nPRINT1\nFORI=2TO9:PRINTI:RETURN",
        "2|3",
    );
    prints(
        "IF0THENPRINT1:PRINT2\nIF1THENIF2GOTO40\nPRINT3\nGO TO50\nSTOP",
        "BREAK IN 50",
    );
    prints(
        "READA,B$,C$:RESTORE:READD:PRINTA;B$;C$;D\nDATA-1,\"A:B\":DATA C D",
        "-1 A:BC D-1",
    );
}

#[test]
fn variables_and_arrays_lie_in_memory_as_the_reference_guide_says() {
    let machine = run(loaded("DIMQ%(1,2):Q%(1,0)=258:AB=1:C$=\"X\""), 1.0);
    let pointer =
        |at: usize| usize::from(machine.ram()[at]) + 256 * usize::from(machine.ram()[at + 1]);
    let variables = &machine.ram()[pointer(45)..pointer(47)];
    assert_eq!(variables[..10], [65, 66, 0x81, 0, 0, 0, 0, 67, 0x80, 1]);
    assert_eq!(machine.ram()[pointer(pointer(45) + 10)], b'X');
    let arrays = &machine.ram()[pointer(47)..pointer(49)];
    assert_eq!(arrays[..13], [0xD1, 0x80, 21, 0, 2, 0, 3, 0, 2, 0, 0, 1, 2]);
    prints(
        "READA:L=PEEK(65):H=PEEK(66):READA,A:POKE65,L:POKE66,H:READA:PRINTA:DATA1,2,3",
        "2",
    );
}

#[test]
fn errors_have_their_message_and_line() {
    for (statement, message) in [
        ("GOSUB20", "OUT OF MEMORY"),
        ("DEFFNA(X)=FNA(X):PRINTFNA(1)", "OUT OF MEMORY"),
        ("DIMA(30000,30000)", "OUT OF MEMORY"),
        ("PRONT", "SYNTAX"),
        ("A=1)", "SYNTAX"),
        ("NEXT", "NEXT WITHOUT FOR"),
        ("RETURN", "RETURN WITHOUT GOSUB"),
        ("READA", "OUT OF DATA"),
        ("POKE1,256", "ILLEGAL QUANTITY"),
        ("A=USR(0)", "ILLEGAL QUANTITY"),
        ("GOTO5", "UNDEF'D STATEMENT"),
        ("A(11)=1", "BAD SUBSCRIPT"),
        ("A(1)=1:DIMA(2)", "REDIM'D ARRAY"),
        ("A=1/0", "DIVISION BY ZERO"),
        ("A=1E30*1E30", "OVERFLOW"),
        ("A$=1", "TYPE MISMATCH"),
        ("A$=A$+A$+\"X\":GOTO20", "STRING TOO LONG"),
        ("PRINT#1", "FILE NOT OPEN"),
    ] {
        let machine = run(loaded(&format!("REM\n{statement}")), 1.0);
        let error = machine.basic_error().map(|error| error.to_string());
        assert_eq!(
            error,
            Some(format!("?{message} ERROR IN 20")),
            "{statement}"
        );
        assert_eq!(screen(&machine), format!("?{message}  ERROR IN 20"));
        assert!(machine.is_at_prompt());
    }
}

#[test]
fn keys_reach_get_input_peek_and_the_prompt() {
    let typed = |program: &str, keys: &str| {
        let mut machine = run(loaded(program), 0.5);
        machine.apply(&Step::Keys(keys.parse().unwrap())).unwrap();
        screen(&run(machine, 6.0))
    };
    assert_eq!(typed("GETA$:IFA$=\"\"THEN10\nPRINTA$A$", "q"), "QQ");
    assert_eq!(
        typed("K=PEEK(197):IFK=64THEN10\nPRINTK:WAIT198,1:POKE198,0", "a"),
        "10"
    );
    assert_eq!(
        typed("INPUT\"N\";A,B$:PRINTB$;A", "x{return}4{return}y,z{return}"),
        "N? X|?REDO FROM START|N? 4|?? Y,Z|?EXTRA IGNORED|Y 4"
    );
    assert_eq!(
        typed("END", "5?7{return}list{return}run{return}"),
        "5?7|LIST|5 PRINT7|10 END|7"
    );
}

#[test]
fn machine_code_takes_parameters_and_gives_results() {
    let with_code = |program: &str, code: &[u8]| {
        let mut machine = loaded(program);
        machine.load(0xC000, code);
        screen(&run(machine, 1.0))
    };
    // JSR $AEFD, JSR $B7EB, TXA, LDY #0, STA ($14),Y, RTS.
    let poke = [
        0x20, 0xFD, 0xAE, 0x20, 0xEB, 0xB7, 0x8A, 0xA0, 0, 0x91, 0x14, 0x60,
    ];
    assert_eq!(
        with_code("SYS49152,828,6*7:PRINTPEEK(828);PEEK(780)", &poke),
        "42  42"
    );
    // JSR $BC0C, JMP $BA2B: the square.
    let square = [0x20, 0x0C, 0xBC, 0x4C, 0x2B, 0xBA];
    let program = "POKE785,0:POKE786,192:FORI=2TO3:PRINT1;USR(USR(I))+USR(2);:NEXT";
    assert_eq!(with_code(program, &square), "1  20  1  85");
}

#[test]
fn a_program_reads_a_file_and_chains_to_the_next() {
    let file = |name: &[u8], kind, bytes: Vec<u8>| File {
        name: Name(name.to_vec()),
        kind,
        bytes: Ok(bytes.into()),
        first_sector: None,
    };
    let second = [vec![1, 8], tokenised("PRINTA;B$;C$;S")].concat();
    let mut machine = loaded("OPEN2,8,2,\"D\":INPUT#2,A,B$:GET#2,C$:S=ST:CLOSE2:LOAD\"TWO\",8");
    machine.insert(&Volume {
        name: Name::default(),
        files: vec![
            file(b"D", FileKind::Sequential, b"5\rAB\rC".to_vec()),
            file(b"TWO", FileKind::Program, second),
        ],
        disk: None,
        tape: None,
    });
    assert_eq!(screen(&run(machine, 1.0)), "5 ABC 64");
}

#[test]
fn the_host_can_follow_and_steer_a_program() {
    let mut machine = loaded("A=1:A=A+1\nEND\nPRINTA");
    let mut seen = Vec::new();
    while machine.next_statement(Cycle(500_000)).unwrap().is_some() {
        seen.extend(machine.next_basic_statement());
    }
    let places: Vec<_> = seen
        .iter()
        .map(|place| (place.line, place.address))
        .collect();
    assert_eq!(places, [(10, 0x0805), (10, 0x0809), (20, 0x0813)]);
    machine.go_to_statement(seen[1]);
    machine = run(machine, 0.1);
    // END and its line take 6 bytes before the next line's 4.
    machine.go_to_statement(Place {
        line: 30,
        address: 0x0819,
    });
    assert_eq!(screen(&run(machine, 0.1)), "3");
}

#[test]
fn a_run_gives_the_same_writes_however_it_is_cut_and_cloned() {
    let first = loaded("FORI=0TO50:POKE54272,RND(1)*255:NEXT");
    let mut pieces = first.clone();
    for _ in 0..3000 {
        pieces = run(pieces.clone(), 0.0004);
    }
    let writes = |mut machine: Machine| machine.take_writes().filter(is_pitch).collect::<Vec<_>>();
    let whole = writes(run(first, 1.2));
    assert_eq!(whole.len(), 51);
    assert_eq!(writes(pieces), whole);
}

#[test]
fn functions_that_multiply_their_calls_are_stopped() {
    let chain = (b'A'..b'M').map(|name| {
        let call = format!("FN{}(X)", char::from(name + 1));
        format!(
            "DEFFN{}(X)={}\n",
            char::from(name),
            [call.as_str(); 9].join("+")
        )
    });
    let program = chain.collect::<String>() + "DEFFNM(X)=0:A=FNA(0)";
    assert_eq!(
        run(loaded(&program), 70.0).basic_error().map(|it| it.line),
        Some(130)
    );
}

fn scrap() -> impl Strategy<Value = Vec<u8>> {
    let phrases = [
        "A",
        "A$",
        "B%",
        "A(1)",
        "(",
        ")",
        ",",
        ":",
        "=",
        "1",
        "20",
        "\"X\"",
        "A$=A$+\"Y\":",
        "FORI=1TO9:",
        "NEXT:",
        "GOSUB20:",
        "DIMC$(9):",
        "READA$:",
        "DATA1,2:",
        "A=FRE(0):",
        "POKE43+RND(1)*24,RND(1)*256:",
        "POKE2049+RND(1)*99,RND(1)*256:",
        "DEFFNA(X)=",
        "FNA(",
    ];
    let phrase = prop::sample::select(phrases.to_vec());
    let whole = prop::sample::select(phrases[12..22].to_vec());
    prop_oneof![
        12 => whole.prop_map(|text| token::tokenise(text.as_bytes())),
        2 => phrase.prop_map(|text| token::tokenise(text.as_bytes())),
        1 => (1..=u8::MAX).prop_map(|byte| vec![byte]),
    ]
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn any_program_runs_for_the_time_asked_on_a_small_stack(
        lines in prop::collection::vec(prop::collection::vec(scrap(), 1..8), 1..6),
        nesting in 0..200usize,
    ) {
        let deep = [&[token::PRINT][..], &vec![b'('; nesting]].concat();
        let bytes = linked(lines.iter().map(|line| line.concat()).chain([deep]));
        let mut machine = started(bytes, Standard::Pal);
        let until = machine.now() + Cycle(500_000);
        let runner = std::thread::Builder::new().stack_size(128 << 10);
        let work = move || machine.run(until, None).map(|_| machine.now());
        if let Ok(end) = runner.spawn(work).unwrap().join().unwrap() {
            prop_assert!(end >= until && end < until + Cycle(50_000));
        }
    }
}
