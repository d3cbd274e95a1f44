from django.db import migrations, models
from django.db.models.functions import Lower

import common.ordering


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0001_initial"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="character",
            options={"ordering": [common.ordering.InOrder("name"), "id"]},
        ),
        migrations.AlterModelOptions(
            name="item",
            options={"ordering": [common.ordering.InOrder("name")]},
        ),
        migrations.AddField("item", "void", models.BooleanField(default=False)),
        migrations.RemoveConstraint("item", "item_name"),
        migrations.AddConstraint(
            "item",
            models.UniqueConstraint(
                models.F("campaign"),
                models.F("kind"),
                Lower("name"),
                condition=models.Q(void=False),
                name="item_name",
            ),
        ),
    ]
