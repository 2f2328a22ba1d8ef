"""Settings, from the environment or a `.env` file in the current folder."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    discord_token: SecretStr = SecretStr("")
    sickbay_db: Path = Field(default_factory=lambda: user_data_path("sickbay", appauthor=False) / "sickbay.db")

    @field_validator("sickbay_db")
    @classmethod
    def _from_home(cls, path: Path) -> Path:
        return path.expanduser()

    @property
    def token(self) -> str:
        return self.discord_token.get_secret_value().strip()


def table_db() -> Path:
    return user_data_path("sickbay", appauthor=False) / "table.db"
