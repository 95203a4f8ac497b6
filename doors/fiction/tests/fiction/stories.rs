//! Small stories, in the machine's assembly language.

/// Version 5: `input` reads a line and prints it back with the code of the key that ended it.
const INPUT: &str = r#"
.buffer text 120
.routine input key at length
    print ">"
    storeb text 1 0
    aread text 0 -> key
    call_2n said key
    rtrue
.routine said key at length
    print "Said <"
    loadb text 1 -> length
next:
    jl at length ?~done
    add at 2 -> sp
    loadb text sp -> sp
    print_char sp
    inc at
    jump next
done:
    print "> "
    print_num key
    new_line
    rtrue
"#;

/// Version 5 or 6: does `opening`, and then echoes lines for ever.
pub fn echoing(opening: &str) -> String {
    format!("{INPUT}.routine main a\n{opening}\nagain:\n call_1n input\n jump again\n")
}

/// Version 5: prints the code of every key.
pub const KEYS: &str = r#"
.routine main key
again:
    read_char 1 -> key
    print_num key
    print " "
    jump again
"#;

/// Version 5: reads lines with a one-second timer, which aborts on its `fatal` call.
pub fn timed(fatal: u16) -> String {
    format!(
        r#"{INPUT}
.global ticks
.routine tick
    inc ticks
    print "tick "
    print_num ticks
    print "^>"
    je ticks {fatal} ?rtrue
    rfalse
.routine main key
again:
    print ">"
    storeb text 1 0
    aread text 0 10 tick -> key
    call_2n said key
    jump again
"#
    )
}

/// Version 5: supplies the start of a line, which has a timer if `tenths` is not 0.
pub fn supplying(tenths: u16) -> String {
    let opening = format!(
        "print \">go \"\nstoreb text 1 3\nstoreb text 2 103\nstoreb text 3 111\nstoreb text 4 32
        aread text 0 {tenths} idle -> a\ncall_2n said a"
    );
    echoing(&opening) + ".routine idle\nrfalse\n"
}

/// Version 5: `count` numbered lines, and then echoes.
pub fn counting(count: u16) -> String {
    echoing(&format!(
        "more:\nprint \"line \"\nprint_num a\nnew_line\ninc_chk a {} ?~more",
        count - 1
    ))
}

/// Versions 1 to 3: `win` gains ten points and `lose` gives them up. It saves and keeps a script.
pub const QUEST: &str = r#"
.global place room
.global points 0
.global moves 0
.object room "Attic"
.buffer text 40
.buffer parse 4
.dictionary win lose save restore quit script roll
.routine main word
    print "The rafters lean together over a floor of loose boards, and the dust of a century lies on all of it.^"
again:
    print ">"
    storew parse 1 0
    sread text parse
    inc moves
    loadw parse 1 -> word
    je word 'win' ?win
    je word 'lose' ?lose
    je word 'save' ?save
    je word 'restore' ?restore
    je word 'script' ?script
    je word 'roll' ?roll
    je word 'quit' ?rtrue
    print "Eh?^"
    jump again
win:
    add points 10 -> points
    jump done
lose:
    sub points 10 -> points
    jump done
script:
    output_stream 2
    jump done
roll:
    random 1000 -> sp
    print_num sp
    new_line
    jump again
save:
    save ?done
    jump failed
restore:
    restore ?done
failed:
    print "Failed.^"
    jump again
done:
    print "Done.^"
    jump again
"#;

/// A PC picture file that ends after its directory of numbers, widths and heights.
pub fn picture_file(pictures: &[[u16; 3]]) -> Vec<u8> {
    let mut file = vec![
        1,
        0x30,
        0,
        0,
        pictures.len() as u8,
        0,
        0,
        0,
        12,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
    ];
    for picture in pictures {
        file.extend(picture.iter().flat_map(|word| word.to_le_bytes()));
        file.extend([0; 6]);
    }
    file
}
