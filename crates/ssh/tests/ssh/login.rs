//! Who gets in, and with which clients.

use doorsrv_ssh::{HandshakeError, Login};
use russh::client::{Config, KeyboardInteractiveAuthResponse as Reply};
use russh::keys::{Algorithm, EcdsaCurve, HashAlg};
use russh::{Preferred, cipher, kex, mac};
use tokio::time::Instant;

use crate::support::{LOGIN_TIME, OneAccount, Pair, SERVER, SLOW_CHECK, named, read_to_end};

async fn password_works(pair: &mut Pair, name: &str, password: &str) -> bool {
    let result = pair.client.authenticate_password(name, password).await;
    result.is_ok_and(|result| result.success())
}

#[tokio::test]
async fn a_player_needs_the_right_password() {
    let mut pair = Pair::new().await;
    assert!(
        !pair
            .client
            .authenticate_none("comet")
            .await
            .unwrap()
            .success()
    );
    assert!(!password_works(&mut pair, "comet", "wrong").await);
    assert!(password_works(&mut pair, "comet", "right").await);
    assert_eq!(pair.shell().await.1.login, Login::Player(7));
}

#[tokio::test]
async fn a_player_can_answer_a_prompt_instead() {
    let mut pair = Pair::new().await;
    for (password, works) in [("wrong", false), ("right", true)] {
        let asked = pair
            .client
            .authenticate_keyboard_interactive_start("comet", None);
        let Reply::InfoRequest { prompts, .. } = asked.await.unwrap() else {
            panic!("no prompt");
        };
        assert!(!prompts[0].echo);
        let reply = pair
            .client
            .authenticate_keyboard_interactive_respond(vec![password.into()]);
        assert_eq!(matches!(reply.await.unwrap(), Reply::Success), works);
    }
    assert_eq!(pair.shell().await.1.login, Login::Player(7));
}

#[tokio::test]
async fn a_newcomer_gets_in_with_no_password_or_any() {
    let login = Pair::newcomer().await.shell().await.1.login;
    assert_eq!(login, Login::Newcomer("new".into()));

    let mut pair = Pair::new().await;
    assert!(password_works(&mut pair, "nova\x07", "right").await);
    assert_eq!(pair.shell().await.1.login, Login::Newcomer("nova".into()));
}

#[tokio::test(start_paused = true)]
async fn any_other_failure_gets_its_own_text_and_no_call() {
    let mut pair = Pair::new().await;
    assert!(password_works(&mut pair, "comet", "unlucky").await);
    let mut channel = pair.client.channel_open_session().await.unwrap();
    channel.request_shell(false).await.unwrap();
    let told = (b"The disk is full.\r\n".to_vec(), Some(1));
    assert_eq!(read_to_end(&mut channel).await, told);
    let outcome = pair.accepted.await.unwrap();
    assert!(matches!(outcome, Err(HandshakeError::Refused(_))));
}

/// Answers the prompt with a password whose check is slow, and expects the word that follows.
async fn expect_to_wait(pair: &mut Pair, password: &str) {
    let client = &mut pair.client;
    let asking = client.authenticate_keyboard_interactive_start("comet", None);
    asking.await.unwrap();
    let began = Instant::now();
    let reply = client.authenticate_keyboard_interactive_respond(vec![password.into()]);
    let Reply::InfoRequest {
        instructions,
        prompts,
        ..
    } = reply.await.unwrap()
    else {
        panic!("no word");
    };
    assert!(instructions.contains("One moment") && prompts.is_empty());
    assert_eq!(began.elapsed().as_secs(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_caller_whose_check_is_slow_gets_a_word_and_then_the_verdict() {
    let mut pair = Pair::new().await;
    for (password, works) in [("slow wrong", false), ("slow right", true)] {
        expect_to_wait(&mut pair, password).await;
        let reply = pair
            .client
            .authenticate_keyboard_interactive_respond(vec![]);
        assert_eq!(matches!(reply.await.unwrap(), Reply::Success), works);
    }
    assert_eq!(pair.shell().await.1.login, Login::Player(7));
}

#[tokio::test(start_paused = true)]
async fn the_answer_to_that_word_is_not_taken_for_another_password() {
    let mut pair = Pair::new().await;
    let began = Instant::now();
    expect_to_wait(&mut pair, "slow right").await;
    let reply = pair
        .client
        .authenticate_keyboard_interactive_respond(vec!["wrong".into()]);
    assert!(matches!(reply.await.unwrap(), Reply::Success));
    assert!(began.elapsed() >= SLOW_CHECK);
}

#[tokio::test(start_paused = true)]
async fn a_paramiko_that_asks_for_the_service_only_once_may_try_again() {
    let mut pair = Pair::with(named("paramiko_3.4.0")).await;
    assert!(!password_works(&mut pair, "comet", "wrong").await);
    tokio::time::sleep(SLOW_CHECK).await;
    assert!(password_works(&mut pair, "comet", "slow right").await);
    assert_eq!(pair.shell().await.1.login, Login::Player(7));
}

#[tokio::test]
async fn one_connection_gets_only_a_few_guesses() {
    let mut pair = Pair::new().await;
    for _ in 0..7 {
        assert!(!password_works(&mut pair, "comet", "wrong").await);
    }
    assert!(!password_works(&mut pair, "comet", "right").await);
}

#[tokio::test(start_paused = true)]
async fn a_connection_that_never_logs_in_is_dropped() {
    let (_silent, far) = tokio::io::duplex(4096);
    let outcome = SERVER
        .accept(
            far,
            OneAccount,
            LOGIN_TIME,
            doorsrv_ssh::Algorithms::Current,
            doorsrv_ssh::Ration::default(),
        )
        .await;
    assert!(matches!(outcome, Err(HandshakeError::TimedOut)));

    let dawdler = Pair::new().await;
    assert!(matches!(
        dawdler.accepted.await.unwrap(),
        Err(HandshakeError::TimedOut)
    ));
}

#[tokio::test(start_paused = true)]
async fn a_slow_typist_has_the_whole_time_for_each_password_and_its_check_is_not_counted() {
    let mut pair = Pair::new().await;
    for (password, works) in [
        ("wrong", false),
        ("slow wrong", false),
        ("slow right", true),
    ] {
        tokio::time::sleep(LOGIN_TIME - SLOW_CHECK / 2).await;
        assert_eq!(password_works(&mut pair, "comet", password).await, works);
    }
    assert_eq!(pair.shell().await.1.login, Login::Player(7));
}

#[tokio::test(start_paused = true)]
async fn trying_again_and_again_holds_the_line_for_five_times_as_long_at_most() {
    let (began, mut pair) = (Instant::now(), Pair::new().await);
    for _ in 0..5 {
        tokio::time::sleep(LOGIN_TIME * 9 / 10).await;
        assert!(!password_works(&mut pair, "comet", "wrong").await);
    }
    let outcome = pair.accepted.await.unwrap();
    assert!(matches!(outcome, Err(HandshakeError::TimedOut)));
    assert_eq!(
        began.elapsed().as_secs() / 10,
        5 * LOGIN_TIME.as_secs() / 10
    );
}

#[tokio::test]
async fn the_algorithms_of_old_and_new_syncterm_are_enough() {
    let rsa = Algorithm::Rsa {
        hash: Some(HashAlg::Sha256),
    };
    let ecdsa = Algorithm::Ecdsa {
        curve: EcdsaCurve::NistP256,
    };
    for (kex, key, cipher) in [
        (kex::ECDH_SHA2_NISTP256, rsa, cipher::AES_256_CTR),
        (kex::ECDH_SHA2_NISTP256, ecdsa, cipher::AES_128_CTR),
        (
            kex::MLKEM768X25519_SHA256,
            Algorithm::Ed25519,
            cipher::AES_256_CTR,
        ),
    ] {
        let preferred = Preferred {
            kex: vec![kex].into(),
            key: vec![key].into(),
            cipher: vec![cipher].into(),
            mac: vec![mac::HMAC_SHA256].into(),
            ..Preferred::DEFAULT
        };
        let mut pair = Pair::with(Config {
            preferred,
            ..Config::default()
        })
        .await;
        assert!(password_works(&mut pair, "comet", "right").await);
    }
}
