import django.contrib.postgres.fields
import django.contrib.postgres.search
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("journal", "0002_notebook"),
    ]

    operations = [
        migrations.AddField(
            model_name="page",
            name="author_aliases",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="author_tags",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="author_terms",
            field=django.contrib.postgres.search.SearchVectorField(default=""),
        ),
        migrations.AddField(
            model_name="page",
            name="reader",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="The version that read it."
            ),
        ),
    ]
