#include "store/secrets.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "store/secret_shapes.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

// Put together here, so that no scanner takes this file for a leak.
constexpr std::string_view k_random = "Zk3vQ9xT1bLm7RwYc5NdH8sJ2pGf4AeU6oKi";

TEST(Secrets, ProviderTokensAreRedacted) {
  for (const char* prefix :
       {"ghp_",          "github_pat_", "glpat-",     "sk-",
        "sk-ant-api03-", "sk-proj-",    "sk_live_",   "xoxb-",
        "AIza",          "hf_",         "npm_",       "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.",
        "glc_",          "ATATT3",      "pplx-",      "lin_api_",
        "sbp_",          "tskey-auth-", "hvs.",       "re_",
        "secret_",       "sha256~",     "pscale_pw_", "dckr_pat_",
        "whsec_",        "figd_",       "1//0"}) {
    EXPECT_EQ(redact(fmt::format("use {}{} now", prefix, k_random)), "use [redacted] now") << prefix;
  }
  EXPECT_EQ(redact(fmt::format("AKIA{}", "J4M7Q2W9X5B8N3LP")), "[redacted]");
}

TEST(Secrets, PasswordsAreRedactedInTheirPlace) {
  for (const char* form : {"postgres://app:@S@db:5432/shop",
                           "redis://:@S@cache",
                           "DB_PASSWORD=@S",
                           "password: @S",
                           R"({"api_key": "@S"})",
                           "export TOKEN='@S'",
                           "şifre: @S",
                           "**Password**: `@S`",
                           "Authorization: Bearer @S",
                           "https://x.test/?token=@S&page=2",
                           "mysql --password @S -h db",
                           "sshpass -p @S ssh host",
                           "parolam @S",
                           "curl -u admin:@S x.test",
                           "mysql -u root -p@S db",
                           "const apiKey: string = '@S';",
                           R"(pub const API_KEY: &'static str = "@S";)",
                           R"(const Password string = "@S")",
                           R"(#define API_KEY "@S")",
                           R"(const char password[] = "@S";)"}) {
    EXPECT_EQ(redact(util::replace_all(form, "@S", "hunter2Tr0ub4dor")),
              util::replace_all(form, "@S", "[redacted]"));
  }
  EXPECT_EQ(redact("DB_PASSWORD: swordfish\n"), "DB_PASSWORD: [redacted]\n");
  EXPECT_EQ(redact("postgres://app:a@b/c9@db/x"), "postgres://app:[redacted]@db/x");
  EXPECT_EQ(redact("password=swordfish"), "password=[redacted]");
  EXPECT_EQ(redact("password = \"correct horse\""), "password = \"[redacted]\"");
  EXPECT_EQ(redact("amqp://app:p@ss@mq/"), "amqp://app:[redacted]@mq/");
}

TEST(Secrets, APrivateKeyGoesWholeOrCutOffAndLinesKeepTheirNumbers) {
  const std::string start =
      fmt::format("a\n-----BEGIN RSA {} KEY-----\n{}\n{}\n", "PRIVATE", k_random, k_random);
  EXPECT_EQ(redact(start + "Ab==\n-----END RSA PRIVATE KEY-----\nb"), "a\n[redacted]\n\n\n\n\nb");
  EXPECT_EQ(redact(start + "then words"), "a\n[redacted]\n\n\nthen words");
}

TEST(Secrets, HashesReferencesAndPlaceholdersStay) {
  for (const char* text : {"fixed in 3f2a9c1e5b7d4f6081a2c3e4d5f60718293a4b5c",
                           "request 123e4567-e89b-12d3-a456-426614174000",
                           "password: <your-password>",
                           "API_KEY=${API_KEY}",
                           "PASSWORD=$DB_PASSWORD",
                           "token = os.environ['TOKEN']",
                           "postgres://user:password@host/db",
                           "api_key: YOUR_API_KEY",
                           "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
                           "the token: refreshed hourly",
                           "max_token: 400000",
                           "secret: /run/secrets/db1",
                           "password = var.db_password",
                           "task-runner-for-the-whole-wide-team",
                           "http://localhost:8080/a@b",
                           "password=[redacted]",
                           "Password: argon2id",
                           "token: OAuth2Token",
                           "tokenizer = 'gpt2-large'",
                           "token: string = 'unknown'",
                           "auth_token:refresh_v2",
                           "xoxb-your-bot-token",
                           "sk-ant-api03-your-key-goes-here",
                           "request_token=550e8400-e29b-41d4-a716-446655440000",
                           "docker run -u 1000:1000 app"}) {
    EXPECT_EQ(redact(text), text);
  }
}

}  // namespace

TEST(Redact, SeesATokenThatAColourCodeSplits) {
  EXPECT_EQ(redact("use ghp_\x1b[0m" + std::string(36, 'a')), "use [redacted]");
  EXPECT_EQ(redact("\x1b[31mred\x1b[0m"), "\x1b[31mred\x1b[0m");
}

TEST(Redact, EveryShapesPatternCompiles) {
  for (const auto& shape : k_secret_shapes) {
    for (const auto start : util::split(shape.starts, '|')) EXPECT_EQ(redact(start), start);
  }
}

}  // namespace bellek::store
