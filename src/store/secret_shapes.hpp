#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "store/secret_values.hpp"

namespace bellek::store {

// A secret that no name labels: a token with a known prefix, or a password at a known position in an address,
// a command or a file. It is one of some literals at the start of a word, and then a pattern.
struct SecretShape {
  SecretRole role;
  std::string_view starts;  // separated by |; their case matters only for a token or a key
  // Spaces are ignored, and \K marks where the secret begins. It may hold the names of k_shape_parts.
  std::string_view rest;
  ValuePlace place = ValuePlace::literal;
  std::string_view again;  // matched where each value ends, for a list of them
  // For a secret that comes before its literal: matched against the word that ends there.
  std::string_view before;
};

// clang-format off
// A command is written for a shell, or as a list of strings.
inline constexpr auto k_shape_parts = std::to_array<std::pair<std::string_view, std::string_view>>({
    // The end of a command's name, some of its arguments, and what parts a flag from its value.
    {"@END", R"((?=\ |["'],))"},
    {"@ARGS", R"((?:[^\n|;&]|\\\r?\n|(?<=["'],)\r?\n){0,200}?(?:[\ \t]|,\s{0,40}+["']))"},
    {"@GAP", R"((?:\ ++|["'],\s{0,40}+(?=["'])))"},
    // The shell word or the string that is the secret.
    {"@WORD", R"re((?: \\?"\K[^"\n]{1,200}?(?=\\?") | '\K[^'\n]{1,200}+(?=') | \K(?!-)[^\s"'`]{1,200}(?<![,;.)\\]) ))re"},
    // In a call: an argument that is passed over, and a string that is the secret.
    {"@SKIP", R"((?:\s{0,40}+(?:\{[^{}]{0,200}+\}|[^,(){}\n]{1,100}+),))"},
    {"@STRING", R"(\s{0,40}+b?(?:"\K[^"\n]{1,200}+(?=")|'\K[^'\n]{1,200}+(?=')))"},
});

inline constexpr auto k_secret_shapes = [] {
  using enum SecretRole;
  using enum ValuePlace;
  return std::to_array<SecretShape>({
      // A private key that was cut off counts as far as it goes.
      {token, "-----BEGIN", R"([A-Z0-9\ ]{0,40}PRIVATE\ KEY[A-Z\ ]{0,10}-----
          (?: (?:[\s>]|\\{1,2}[nr]|["'][\s+,.]*+["'])*+
              (?: [A-Za-z0-9+/=]{16,}+ | (?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*+
                | (?<!--\ )[A-Za-z0-9+/=]++(?=(?:[\s>]|\\[nr])*+(?:=|-----END))) )++
          (?: (?:[\s>]|\\[nr])*+ -----END[A-Z0-9\ ]*----- )?)"},
      // The same in Base64, and PuTTY's.
      {token, "LS0tLS1CRUdJTi",
       R"((?=[A-Za-z0-9+/]{0,24}?(?:UFJJVkFURS|BSSVZBVEUg|QUklWQVRF)) [A-Za-z0-9+/=]{40,}+)"},
      {token, "Private-Lines:",
       R"(\ \d++\s++ \K [A-Za-z0-9+/=]{16,}+ (?:\s++[A-Za-z0-9+/=]{4,}+(?=\s|$))*+)"},
      {token, "AGE-SECRET-KEY-1", "[A-Z0-9]{50,}"},
      {token, "eyJ", R"((?<![_-]eyJ) [\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)"},

      // Tokens of providers.
      {token, "ghp_|gho_|ghu_|ghs_|ghr_|sk-", "[A-Za-z0-9]{20,}"},
      {token, "github_pat_", R"(\w{20,})"},
      {token, "glpat-|glrt-|gldt-|glptt-|glcbt-|glft-|glimt-|gloas-|glsoat-|glagent-|glffct-|GR1348941|ya29.",
       R"([\w-]{20,}+ (?:\.[\w-]{2,}+)*+)"},
      {token, "GOCSPX-|dckr_pat_|dckr_oat_|figd_|HRKU-|sq0atp-|sq0csp-|sb_secret_|tskey-|nvapi-|lsv2_|pcsk_|fo1_|CCIPAT_",
       R"([\w-]{20,})"},
      {token, "sk-ant-|sk-proj-|sk-svcacct-|sk-admin-|sk-or-|sk-lf-", R"([\w-]{16,})"},
      {token, "sk_live_|sk_test_|sk_prod_|rk_live_|rk_test_|rk_prod_", "[A-Za-z0-9]{16,}"},
      {token, "whsec_|glc_|ops_eyJ|sntrys_|fm2_|eyJrIjoi", R"((?=[\w+/=]{0,40}?\d) [\w+/=]{24,})"},
      {token, "xox", R"([abcdeoprs][-.][\w.%-]{10,}(?<!\.))"},
      {token, "xapp-", R"(\d-[\w-]{10,})"},
      {token, "AKIA|ASIA|ABIA|ACCA", "[A-Z0-9]{16}(?![A-Za-z0-9])"},
      {token, "AIza|pypi-AgE|ATATT3|ATCTT3|sha256~|pscale_tkn_|pscale_pw_|pscale_oauth_|PMAK-|xkeysib-|xsmtpsib-|1//0",
       R"([\w=-]{30,})"},
      {token, "hf_|npm_|gsk_|r8_|xai-|pplx-|lin_api_|ntn_|pnu_|rubygems_|sntryu_|sbp_|nfp_|bkua_|sqp_|squ_|sqa_|pul-"
              "|api_org_|rdme_|CLOJARS_|jina_|phx_|shippo_live_|ATBB|AKCp|cmVmdGtu|EZAK|odt_", "[A-Za-z0-9]{30,}"},
      {token, "doo_v1_|dop_v1_|dor_v1_", "[a-f0-9]{64}"},
      {token, "shpat_|shpca_|shppa_|shpss_|dapi|key-", "[a-fA-F0-9]{32}(?![A-Za-z0-9])"},
      {token, "NRAK-|NRAA-|NRII-|LTAI", "[A-Za-z0-9]{20,32}(?![A-Za-z0-9+/])"},
      {token, "oy2", "[a-z0-9]{43}(?![A-Za-z0-9])"},
      {token, "SG.|dt0c01.", R"([\w-]{16,}+\.[\w-]{16,})"},
      {token, "dp.", R"((?:pt|st|ct|sa|scim|audit)\.(?:[\w-]{1,35}\.)?[A-Za-z0-9]{40,})"},
      {token, "sk.eyJ", R"([\w-]{20,}+\.[\w-]{16,})"},
      {token, "pat", R"([A-Za-z0-9]{14}\.[a-f0-9]{64} | -(?:na|eu)\d-[a-f0-9-]{36})"},
      {token, ".atlasv1.", R"(\K[\w=-]{60,})"},
      {token, ":AA", R"((?<=\d{8}:AA) [\w-]{30,})"},
      {token, "MTA|MTE|MTI|MTM|MTQ", R"([\w-]{21,25}\.[\w-]{6}\.[\w-]{27,})"},
      {token, "7Q~|8Q~", R"([\w~.-]{31,34}(?![\w~]))"},
      {.role = token, .starts = "-us", .rest = R"(\d\d?\b)", .before = R"((?<![\w-])[0-9a-f]{32}$)"},
      // These prefixes start ordinary names too.
      {key, "hvs.|hvb.|hvr.|glsa_|sgp_|tvly-|secret_|sk_|re_|sl.",
       R"((?=[\w-]{0,40}?[A-Za-z0-9]{20}) (?=[\w-]{0,40}?\d) [\w-]{24,})"},

      // Addresses that are credentials.
      {token, "hooks.slack.com/",
       R"((?:services|workflows|triggers)/\K[A-Z0-9]++/(?:[A-Z0-9]++/){1,2}[A-Za-z0-9]{16,})"},
      {token, "discord", R"((?:app)?\.com/api/webhooks/\d+/\K[\w-]{30,})"},
      {token, "/IncomingWebhook/", R"(\K[a-f0-9]{32}[\w/-]*+)"},
      {key, "?sig=|&sig=|;sig=|-Signature=|?signature=|&signature=|?Signature=|&Signature=",
       R"(\K[\w%+/=~-]++)"},
      {key, "://", R"(\K[\w-]{20,200}+(?=(?::|:x-oauth-basic)?@\w))"},
      {password, "://",
       R"((?:[^\s/:@"'`]{1,100}+@(?=[\w.-]++:(?!\d++(?![\w!@$%^&*+=-]))))? [^\s/:@"'`]{0,200}+ : (?!\d++(?:[/?\#,;]|\\))
          \K (?:(?!://|\\n)[^\s"'`]){1,200} (?=@[\w\[$<{/]|@%[2s(]))"},
      {.role = password, .starts = "@tcp(|@unix(", .before = R"([\w.-]:\K.+$)"},
      {password, "admin:|root:|postgres:",
       R"((?<!/admin:|/root:|/postgres:)\K[^\s"'`@/]{1,100}+(?=@[\w-]++[.:][\w.:-])(?!@sha256))", prose},
      {password, "password={|pwd={", R"((?<=;password=\{|;pwd=\{)\K[^}\s]{1,100}+(?=\}))", prose},
      {password, "jdbc:oracle:", R"(\w++:\w++/\K[^\s"']{1,100}(?=@))"},

      // Files and headers.
      {password, ":3306:|:5432:|:5433:|:6432:|:*:",
       R"((?:[\w*-]{1,63}+:){1,2}? \K (?<!:5432:\*:)[^\s:]{1,100}+(?=[\ \t]*+(?:\r?\n|$|["'`]))(?<!["'`]))", code},
      {token, ":$apr1$|:$2a$|:$2b$|:$2y$|:$1$|:$5$|:$6$|:$y$|:{SHA}", R"(\K[\w./$=+]{20,})"},
      {secret, "bearer", R"(:?\ ++\K[\w.~+/=|-]{8,}(?<!\.))"},
      {token, "authorization|Authorization|AUTHORIZATION",
       R"([\\"'\]]{0,3}\ ?[:=,]\ *+[\\"']{0,3}(?i:basic)\ ++\K (?=[a-z]*+[A-Z\d][a-z]*+[A-Z\d=])[A-Za-z0-9+/]{8,}+=*+)"},
      {secret, "authorization",
       R"(:\ *+(?:token|bot|api-?key|key|ssws|oauth|splunk|negotiate|ntlm)\ ++\K[\w.~+/=:-]++)"},
      {key, "cookie|Cookie|COOKIE",
       R"([\\"']{0,2}[:\ ]\ *+[\\"']{0,2}[\w.-]{1,60}+=\K[^\s;"'`\\]*+)", literal,
       R"(;\ ?[\w.-]{1,60}+=\K[^\s;"'`\\]*+)"},
      {secret, "kind: Secret", R"(\r?\n (?:(?!---|kind:)[^\n]{0,200}+\n){0,20}? \ *+(?:stringD|d)ata:\ *+\r?\n
          \ ++[\w.-]++:\ ++["']?\K[^\s"'`]*+)", literal, R"(["']?\ *+\r?\n\ ++(?!name:|namespace:|uid:)[\w.-]++:\ ++["']?\K[^\s"'`]*+)"},
      {password, "identified ", R"((?:with\ \w++\ )?by\ ++(?=["']|\S{1,100}?;)@WORD)"},
      {password, "set password for ", R"([^\s=]{1,100}+\ ?=\ ?(?:password\()?(?=["'])@WORD)"},
      {password, "password) values",
       R"(\ ?\((?:(?:'[^'\n]{0,100}+'|[\w()]{1,30}+),\ ?){0,8}+'\K[^'\n]{1,100}+(?='\)))", line},
      {password, "enable secret |enable password |password 0 |password 7 |secret 0 |snmp-server community ",
       R"((?:\d\ )?@WORD)", code},
      {password, "password%3D|passwd%3D", R"(\K(?:(?!%26)[^\s&"'`]){1,200}+)", prose},
      {password, "value:|value=", R"(\ ?["']?\K[^\s"']{1,100}+
          (?=["']?(?:\ *+\r?\n\ {1,40}+name:\ ["']?[\w.-]{0,60}?(?:password|secret|token)["']?\ *+(?:\r?\n(?!\ *+value)|$)|\ (?:key|name)="[\w.-]{0,60}?password")))", prose},
      {password, "mnemonic|seed phrase|recovery phrase",
       R"(["']?\ ?(?:[:=]|is)\ *+["']?\K(?-i:[a-z]{3,8}(?:\ [a-z]{3,8}){11,23}))"},
      {password, "pin:|pin=|pin is |pin code|pin kodu",
       R"([:=\ ]{0,3}+(?:is\ )?["']?\K\d{4,8}(?![\w.-]\w|\w))"},

      // Commands.
      {password, "curl|wget|http |https |xh |etcdctl",
       R"(\ ?(?:@ARGS)?(?:(?-i:-[sSfLkiv]*[uUa])|--(?:proxy-)?user|--auth)(?:=|@GAP)?["']?[^\s:"']*+:\K[^\s"'`]{1,200}+)"},
      {password, " -u | --user ", R"(\ *+["']?(?!\d+:|\$)[^\s:"']{1,100}+:\K[^\s"'`]{1,200}+)", code},
      {password, "mysql|mariadb", R"([\w-]{0,12}+@END@ARGS(?-i:-p)@WORD)"},
      {password, "7z |7za |rar |unrar ", R"(@ARGS(?-i:-p)@WORD)"},
      {password, "sshpass", R"(@GAP["']?-p@GAP?@WORD)"},
      {password, " login| upload|\"login|'login", R"(@END@ARGS(?-i:-p)(?:=\ *+|@GAP)@WORD)", line},
      {password, "mongo|cqlsh|cypher-shell|psexec|rabbitmqadmin|plink|pscp",
       R"((?:sh|dump|restore|export|import|\.exe)?(?=\ -|\ mongodb|\ \\|\ [\w.]++(?:[/:]|\ -))
          @ARGS(?-i:-pw\ ++|-p(?!ort)\ *+)(?!\d++:\d)@WORD)", line},
      {password, "redis-cli|valkey-cli", R"(@END@ARGS(?:-a|auth)@GAP@WORD)"},
      {password, "sqlcmd|bcp |isql |osql |mosquitto_|ipmitool|zip |unzip ", R"((?:@ARGS)?(?-i:-P)@GAP?@WORD)"},
      {password, "ldap", R"([a-z]{3,6}+@END@ARGS(?-i:-w)@GAP@WORD)"},
      {password, "useradd|usermod", R"(@END@ARGS(?-i:-p)@GAP@WORD)", line},
      {password, "xfreerdp", R"(@END@ARGS/p:@WORD)"},
      {password, "net use", R"(@END@ARGS/user:\S{1,60}+\ ++(?!/)@WORD)", code},
      {password, "ssh-keygen", R"(@END@ARGS(?-i:-[NP])@GAP@WORD)"},
      {password, "openssl", R"(@END@ARGS(?:-k\ ++|passwd\ (?:-\w++\ )++)@WORD)", line},
      {password, "htpasswd",
       R"((?:\ -\w++)*?\ -\w*?(?-i:b)\w*+(?:\ [^\s|>;&]{1,100}+){1,4}\ (?![|>;&])@WORD)", line},
      {password, "smbclient|rpcclient",
       R"(@END@ARGS(?:-U\ ?|--user=)["']?[^\s%]{1,60}+%\K[^\s"'`]{1,200}+)"},
      {password, "lftp", R"(@END@ARGS-u\ ["']?[^\s,]{1,60}+,\K[^\s"'`]{1,200}+)"},
      {password, "sqlplus|expdp|impdp|sqlldr",
       R"((?:\ -\w++)*+\ ["']?\w++/\K(?:[^\s"'`]{1,100}(?=@)|[^\s"'`]{1,100}+))"},
      {password, "add_user |change_password |net user |wpa_passphrase ",
       R"((?:"[^"\n]{1,60}+"|\S{1,60}+)@GAP@WORD)", code},
      {password, "ConvertTo-SecureString", R"(\ ++(?:-String\ ++)?(?=["'])@WORD)"},
      {secret, "vault login |vault operator unseal ", "@WORD"},
      {password, "echo |printf ",
       R"((?:-n\ |["']?%s["']?\ )?["']?(?:[\w.-]{1,40}+:(?=[^\n]{1,100}?chpasswd))?\K[^\s"'`|]{1,100}+
          (?=["']?\ *+\|[^\n|]{0,100}?(?:chpasswd|(?-i:sudo\ -S)|--password-stdin|passwd\ --stdin|--with-token|kinit)))"},

      // A user and a password, in a call or in a sentence.
      {password, "auth=(|auth = (|auth: (|BasicAuth(|HTTPBasicAuth(|basic_auth(|SetBasicAuth(|NetworkCredential(|login(|auth(|authenticate("
                 "|UsernamePasswordCredentials(|PlainCredentials(",
       R"(\s{0,40}+(?:["'][^"'\n]{1,100}+["']|[\w.$]{1,40}+),@STRING(?=["'],?\s{0,40}+\)))", line},
      {password, "getConnection(|mysqli(|mysqli_connect(|mysql_connect(|PDO(",
       R"((?:\s{0,40}+[^,\n]{1,150}+,){2}@STRING)", line},
      {password, "create_superuser(|create_user(", R"(@SKIP{2}@STRING)", code},
      {password, "create_user(|createUser(|createUserWithEmailAndPassword(|signInWithEmailAndPassword(",
       R"(@SKIP{1,2}@STRING(?=["'],?\s{0,40}+(?:\)|\w++=)))", apart},
      // The key of a signature, and what is hashed as a password.
      {password, "jwt.sign(|jwt.verify(|jwt.encode(|jwt.decode(|JWT::encode(", "@SKIP@STRING", code},
      {key, "createHmac(", "@SKIP@STRING"},
      {password, "bcrypt.|argon2.", R"((?:hash|hashpw|compare|checkpw)(?:Sync)?\(@STRING)", code},
      {password, "Hash::make(|password_hash(|password_verify(|Password.create(|FromPassword([]byte(|hmac.new(", "@STRING", code},
      {password, "log in|logged in|log on|login|sign in|signed in",
       R"((?:\ [^\s=(]{1,40}+){0,5}?\ (?:with|using)\ [`"']?\K[^\s"'`]{1,64}(?<![.,;)]))", apart},
      {password, "login|log in|sign in|credential|creds|account|user|giriş|giris|GİRİŞ|kullanıcı|kullanici|hesap|hesabı",
       R"((?: [^\s:=(]{0,20}+ (?:\ [^\s:=(]{1,30}+){0,4}? (?:\*{0,2}:\*{0,2}|\ (?:is|are|with|as|bilgileri|bilgisi)\b:?) ) \ ++
          [`"']?[\w.@+-]{1,60}+[`"']? (?:\ /\ |(?<!https|http)[/:](?=[^\s/:]*?[A-Za-z])(?=[^\s/:]*?\d\d))
          [`"']?\K[^\s"'`/]{1,100}(?<![.,;)])(?=[.,;)]?(?:[\s"'`]|$)))", prose},
      {password, "use |try |enter ",
       R"([`"']?\K[^\s"'`]{1,100}+(?=[`"']?\ (?:as|for)\ (?:the\ |your\ )?(?:\w++\ )?password\b))", prose},
      {.role = password, .starts = " is the password| is my password| is our password| is the login", .place = prose, .before = "^.+$"},
  });
}();
// clang-format on

}  // namespace bellek::store
