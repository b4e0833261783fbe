import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='BackupSettings',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('folder', models.CharField(blank=True, help_text='A full path on the server, best on another disk. Leave it empty for no nightly backups.', max_length=500, verbose_name='folder for nightly backups')),
                ('keep', models.PositiveSmallIntegerField(default=14, validators=[django.core.validators.MinValueValidator(1)], verbose_name='nightly backups to keep')),
                ('last_at', models.DateTimeField(editable=False, null=True)),
                ('last_nightly_at', models.DateTimeField(editable=False, null=True)),
                ('error', models.CharField(blank=True, editable=False, max_length=200)),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
