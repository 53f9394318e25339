#pragma once

#include <string_view>

// The words by which names and values are judged. Each list is for util::is_listed, in lower case, with
// Turkish letters in their plain forms.
namespace bellek::store::secret_words {

// These may follow a credential's name without changing what it names: SECRET_KEY_BASE, password_prod.
inline constexpr std::string_view k_qualifiers =
    "prod production dev development staging stage test live local old new value val plain plaintext raw "
    "b base hex str data v default";

// After one of these, the name is about a credential and does not hold one: password_file, tokenUrl.
inline constexpr std::string_view k_attributes =
    "file filename path dir url uri endpoint name names id ids ref arn env var header field param parameter "
    "label hint prompt message msg error title text description placeholder length len size count min max "
    "limit type kind format pattern regex policy rule rules hash hashed digest checksum sha md fingerprint "
    "algorithm alg encoder encoding method mode version prefix suffix expiry expires expiration ttl timeout "
    "time at date address class selector input button link page route reset template command cmd chars "
    "characters alphabet charset guid uuid oid index";

// Before "password", these make it a switch or a message: ALLOW_EMPTY_PASSWORD, forgotPassword.
inline constexpr std::string_view k_talk_of_passwords =
    "forgot forget reset change show hide enter invalid wrong incorrect missing empty no has is use allow "
    "require ask prompt confirm repeat label error err errors msg message text title hint weak bad need "
    "needs "
    "toggle update edit save remember generate copy verify check validate validation with without field type "
    "column icon action event option opt param attr prop property header hashed";

// "pass" is a password after one of these, and may be a compiler's or a renderer's after any other word.
inline constexpr std::string_view k_accounts =
    "db database sql mysql pg postgres mongo redis rabbit rabbitmq user admin root smtp mail email imap ftp "
    "sftp ssh vpn wifi auth login ldap bind key store keystore default master app api require cert";
inline constexpr std::string_view k_other_passes =
    "first second third last final next single multi two render shadow depth compute high low band";
inline constexpr std::string_view k_not_passwords =
    "bypass compass surpass encompass trespass overpass underpass lowpass highpass bandpass multipass "
    "subpass "
    "renderpass askpass sshpass lastpass keepass oldpwd getpass";

// A secret of one of these is chosen by a person, like a password. Any other may be the name of a resource.
inline constexpr std::string_view k_chosen_secrets =
    "jwt client session app api webhook cookie signing shared auth";

// A secret of one of these is a resource of Kubernetes, and the value is its name.
inline constexpr std::string_view k_named_secrets = "existing pull tls";

// A number after one of these is a version, a code or a date.
inline constexpr std::string_view k_numbered_things =
    "postgre postgres postgresql mysql maria mariadb oracle redis mongo windows win server office microsoft "
    "ubuntu debian centos android python java node net dotnet django rails chrome firefox http rfc iso cve "
    "error issue ticket sprint build release version react angular vue bootstrap next laravel php ios "
    "january february march april may june july august september october november december ocak subat mart "
    "nisan mayis haziran temmuz agustos eylul ekim kasim aralik";

// A key of one of these is a credential.
inline constexpr std::string_view k_secret_keys =
    "api access secret private priv account auth signing encryption encrypt license licence master app "
    "application shared preshared subscription hmac jwt aes admin deploy service webhook consumer unseal "
    "recovery gizli erisim lisans";

// A key or a token of one of these identifies something, and opens nothing.
inline constexpr std::string_view k_identifiers =
    "public pub publishable site host gpg pgp cache idempotency foreign partition sort row object map hash "
    "lookup index storage unique dedup item request page next continuation pagination cursor sync cancel "
    "cancellation resume change lock routing translation commit socket product project file";

// Words for a credential, also in the languages that a login form is translated into. A value with one
// of these in it, and no number, describes a password and is not one.
inline constexpr std::string_view k_credential_stems =
    "passw passphrase secret token credential apikey parol sifre kennwort contrase senha wachtwoord salasana "
    "senord adgangskode passord haslo heslo geslo lozinka jelsz slapta contrasenya pasahitz contrasinal "
    "wagwoord katalaluan lykilor cyfrinair nenosiri pasvorto parool pasfhocal";
inline constexpr std::string_view k_credential_words = "pass pwd pw key keys auth creds passe sandi pin psk";

// A value with one of these among its words asks to be replaced, or is made up for a test.
inline constexpr std::string_view k_stand_ins =
    "your yours example sample dummy fake mock mocked test testing placeholder redacted changeme changeit "
    "replace replaceme insert todo tbd here xxx xxxx foo bar baz foobar invalid wrong incorrect expired bad "
    "some another other valid";

// Keywords, types, variables, well-known defaults, and what people say about a password.
inline constexpr std::string_view k_ordinary =
    // Programs.
    "none null nil nullptr undefined true false yes no on off void any unknown never string str text bytes "
    "byte char int integer number bool boolean object array list dict map buffer varchar option optional "
    "self this new await async yield return function func fn lambda typeof not default auto value values val "
    "input output data result response request config settings options params args env environment field "
    "arg var variable name user username login email host server client account item entry line content "
    "hash digest cipher plain plaintext cleartext raw current old previous other temp tmp stdin prompt file "
    "path random bcrypt scrypt argon hashed encrypted encoded masked hidden filtered removed omitted "
    "required nullable sometimes confirmed enabled disabled unset blank empty match matches callback "
    "handler source target payload candidate attempt confirm confirmation always include keep ignore log "
    // Defaults and stand-ins that are known to everybody.
    "admin root guest postgres mysql redis tiger demo abc abcd abcdef xyz hello world something anything "
    "whatever change changed me my "
    // Sentences.
    "the a an is are was be been to of for in at by as or and if it its that with from you we must should "
    "can cannot will may too very only also same different see ask set use used enter please has have does "
    "do characters least correct short long weak strong secure insecure unsecure safe unsafe private public "
    "present absent okay fine good right known given taken chosen written shown sent kept lost stolen "
    "forgotten broken reset read mandatory necessary unnecessary sensitive visible static dynamic unique "
    "identical similar simple complex common temporary permanent below above there where inside elsewhere "
    "again instead sufficient enough invalid ready stale active inactive longer shorter stronger weaker "
    "automatic irrelevant important unchanged overwritten confidential numeric alphanumeric lowercase "
    "uppercase standard normal global internal external vault keychain keyring bitwarden lastpass keepass "
    "yok var bos zorunlu gerekli gizli yanlis dogru hatali gecersiz gecerli ayni eski yeni kisa uzun zayif "
    "guclu degil nedir nerede hangisi lazim gerek icin ile ve veya bir bu en az karakter olarak asagida "
    "yukarida kasada sifirla sifirlama degistir degistirme unuttum tekrar alani istege opsiyonel kayip";

}  // namespace bellek::store::secret_words
