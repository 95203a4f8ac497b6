use std::future::poll_fn;
use std::task::{Context, Poll, Waker};

use term::link::{Incoming, Link, READ_SIZE};
use tokio::net::TcpSocket;

use super::*;

const PATIENCE: Duration = Duration::from_secs(60);
/// The room that the caller's kernel is asked to give to what the caller has not read.
const WINDOW: usize = 4096;

/// [`Link::poll_flush`], or what a call in a crowd uses instead.
type Flush = fn(&mut TcpLink, &mut Context<'_>) -> Poll<std::io::Result<()>>;
const ALONE: Flush = TcpLink::poll_flush;
const IN_A_CROWD: Flush = TcpLink::poll_flush_soon;

async fn in_time<T>(work: impl Future<Output = T>) -> T {
    timeout(PATIENCE, work).await.expect("it never happened")
}

/// A link and its caller.
async fn connect() -> (TcpLink, TcpStream) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let caller = TcpSocket::new_v4().unwrap();
    caller.set_recv_buffer_size(WINDOW as u32).unwrap();
    let caller = caller.connect(listener.local_addr().unwrap());
    let (caller, accepted) = tokio::join!(in_time(caller), in_time(listener.accept()));
    let stream = accepted.unwrap().0;
    tune(&stream);
    (TcpLink::new(stream).unwrap(), caller.unwrap())
}

/// Sends a frame, and says whether the link is ready for another. No other task runs meanwhile.
fn send(link: &mut TcpLink, flush: Flush, frame: &[u8]) -> bool {
    link.send(frame);
    let flushed = flush(link, &mut Context::from_waker(Waker::noop()));
    matches!(flushed, Poll::Ready(Ok(())))
}

/// How much has arrived and not been read, found without letting any other task run.
fn written(caller: &TcpStream) -> usize {
    let mut space = [std::mem::MaybeUninit::uninit(); 4 * WINDOW];
    SockRef::from(caller).peek(&mut space).unwrap_or(0)
}

async fn read(caller: &mut TcpStream, count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    in_time(caller.read_exact(&mut bytes)).await.unwrap();
    bytes
}

/// No task runs meanwhile, so this fails if the bytes are still in the outbox.
fn read_at_once(caller: TcpStream, count: usize) -> Vec<u8> {
    let (mut caller, mut bytes) = (caller.into_std().unwrap(), vec![0; count]);
    caller.set_nonblocking(false).unwrap();
    caller.set_read_timeout(Some(PATIENCE)).unwrap();
    std::io::Read::read_exact(&mut caller, &mut bytes).unwrap();
    bytes
}

#[tokio::test]
async fn in_a_crowd_a_frame_waits_for_the_other_tasks_even_if_it_answers_a_key() {
    let (mut link, mut caller) = connect().await;
    caller.write_all(b"k").await.unwrap();
    in_time(poll_fn(|cx| link.poll_receive(cx, &mut Vec::new()))).await;
    assert!(send(&mut link, IN_A_CROWD, b"one "));
    assert_eq!(written(&caller), 0);
    assert_eq!(read(&mut caller, 4).await, b"one ");
}

#[tokio::test]
async fn outside_a_crowd_no_frame_waits() {
    let (mut link, caller) = connect().await;
    assert!(send(&mut link, ALONE, b"one"));
    assert_eq!(read_at_once(caller, 3), b"one");
}

#[tokio::test]
async fn a_large_frame_takes_the_small_one_before_it_along() {
    let (mut link, caller) = connect().await;
    assert!(send(&mut link, IN_A_CROWD, b"a") && send(&mut link, IN_A_CROWD, &[b'b'; UNSENT]));
    assert_eq!(read_at_once(caller, 3), b"abb");
}

#[tokio::test]
async fn a_full_batch_waits_for_no_other_task() {
    let (mut link, caller) = connect().await;
    assert!((0..outbox::BATCH).all(|_| send(&mut link, IN_A_CROWD, b"x")));
    assert_eq!(read_at_once(caller, outbox::BATCH), [b'x'; outbox::BATCH]);
}

#[tokio::test]
async fn last_words_that_are_still_in_the_outbox_go_before_the_close() {
    let (mut link, mut caller) = connect().await;
    assert!(send(&mut link, IN_A_CROWD, b"Goodbye"));
    let closing = link.poll_close(&mut Context::from_waker(Waker::noop()));
    assert!(closing.is_pending());
    let mut words = String::new();
    in_time(caller.read_to_string(&mut words)).await.unwrap();
    assert_eq!(words, "Goodbye");
    drop(caller);
    in_time(poll_fn(|cx| link.poll_close(cx))).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_caller_who_stops_reading_soon_holds_frames_back_and_later_gets_every_byte() {
    for (flush, size) in [
        (ALONE, 20),
        (IN_A_CROWD, 20),
        (IN_A_CROWD, 200),
        (ALONE, 3000),
    ] {
        let (mut link, mut caller) = connect().await;
        let mut sent = Vec::new();
        for number in (0..=u8::MAX).cycle() {
            sent.extend(vec![number; size]);
            let unsent = sent.len() - written(&caller);
            assert!(
                unsent <= 2 * UNSENT + 3 * size,
                "{unsent} bytes of {size} each"
            );
            if !send(&mut link, flush, &vec![number; size]) {
                break;
            }
            tokio::task::yield_now().await;
        }
        let flushing = in_time(poll_fn(|cx| flush(&mut link, cx)));
        let (flushed, bytes) = tokio::join!(flushing, read(&mut caller, sent.len()));
        flushed.unwrap();
        assert!(bytes == sent && link.backlog() == 0);
    }
}

#[tokio::test]
async fn a_call_is_woken_to_meet_an_error_that_the_outbox_has_met() {
    let (mut link, mut caller) = connect().await;
    let closing = link.poll_close(&mut Context::from_waker(Waker::noop()));
    assert!(closing.is_pending());
    in_time(caller.read_to_end(&mut Vec::new())).await.unwrap();
    link.send(b"too late");
    let failing = tokio::spawn(poll_fn(move |cx| match link.poll_flush_soon(cx) {
        Poll::Ready(Err(error)) => Poll::Ready(error.kind()),
        _ => Poll::Pending,
    }));
    let failure = in_time(failing).await.unwrap();
    assert_eq!(failure, std::io::ErrorKind::BrokenPipe);
}

#[tokio::test]
async fn input_of_any_length_arrives_whole_before_the_hang_up() {
    for length in [1, READ_SIZE, READ_SIZE + 1, 3 * READ_SIZE] {
        let (mut link, mut caller) = connect().await;
        let (sent, mut data) = (Vec::from_iter((0..length).map(|at| at as u8)), Vec::new());
        caller.write_all(&sent).await.unwrap();
        drop(caller);
        let reading = async {
            while poll_fn(|cx| link.poll_receive(cx, &mut data)).await == Incoming::Data {}
        };
        in_time(reading).await;
        assert_eq!(data, sent);
    }
}

#[tokio::test]
async fn each_key_wakes_the_task_that_last_asked_for_input() {
    let (mut link, mut caller) = connect().await;
    for key in *b"abc" {
        let asked = link.poll_receive(&mut Context::from_waker(Waker::noop()), &mut Vec::new());
        assert!(asked.is_pending());
        let reading = tokio::spawn(async move {
            let mut data = Vec::new();
            poll_fn(|cx| link.poll_receive(cx, &mut data)).await;
            (link, data)
        });
        tokio::task::yield_now().await;
        caller.write_all(&[key]).await.unwrap();
        let data;
        (link, data) = in_time(reading).await.unwrap();
        assert_eq!(data, [key]);
    }
}

#[tokio::test]
async fn a_link_that_is_dropped_while_it_waits_for_input_sends_its_last_frame_and_hangs_up() {
    let (mut link, mut caller) = connect().await;
    let asked = link.poll_receive(&mut Context::from_waker(Waker::noop()), &mut Vec::new());
    assert!(asked.is_pending() && send(&mut link, IN_A_CROWD, b"Goodbye"));
    drop(link);
    let mut words = String::new();
    in_time(caller.read_to_string(&mut words)).await.unwrap();
    assert_eq!(words, "Goodbye");
}
