//! Who gets in, and with which clients.

use doorsrv_ssh::{HandshakeError, Login};
use russh::client::{Config, KeyboardInteractiveAuthResponse as Reply};
use russh::keys::{Algorithm, EcdsaCurve, HashAlg};
use russh::{Preferred, cipher, kex, mac};

use crate::support::{LOGIN_TIME, OneAccount, Pair, SERVER};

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

#[tokio::test]
async fn a_barred_caller_is_cut_off() {
    let mut pair = Pair::new().await;
    assert!(!password_works(&mut pair, "comet", "one too many").await);
    assert!(pair.accepted.await.unwrap().is_err());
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
    let outcome = SERVER.accept(far, OneAccount, LOGIN_TIME).await;
    assert!(matches!(outcome, Err(HandshakeError::TimedOut)));

    let dawdler = Pair::new().await;
    assert!(matches!(
        dawdler.accepted.await.unwrap(),
        Err(HandshakeError::TimedOut)
    ));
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
