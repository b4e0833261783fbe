import datetime
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('enrollment', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='AttendanceSettings',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('repeat_minutes', models.PositiveSmallIntegerField(default=5, help_text='Someone who lingers or comes straight back is not checked out.', validators=[django.core.validators.MaxValueValidator(240)], verbose_name='ignore a second visit to a kiosk within (minutes)')),
                ('longest_stay_hours', models.PositiveSmallIntegerField(default=16, help_text='A longer stay is a forgotten check-out and adds no hours. Past days follow a change.', validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(168)], verbose_name='longest stay (hours)')),
                ('people_check_out', models.BooleanField(default=True, help_text='Turn this off if you only take a register: no entry is then listed as incomplete.', verbose_name='people check out as well as in')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Closure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first', models.DateField(validators=[django.core.validators.MinValueValidator(datetime.date(1900, 1, 1)), django.core.validators.MaxValueValidator(datetime.date(2999, 12, 31))], verbose_name='first day')),
                ('last', models.DateField(blank=True, validators=[django.core.validators.MinValueValidator(datetime.date(1900, 1, 1)), django.core.validators.MaxValueValidator(datetime.date(2999, 12, 31))], verbose_name='last day')),
                ('note', models.CharField(blank=True, max_length=200, verbose_name='note')),
                ('group', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='closures', to='enrollment.group')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Excuse',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first', models.DateField(validators=[django.core.validators.MinValueValidator(datetime.date(1900, 1, 1)), django.core.validators.MaxValueValidator(datetime.date(2999, 12, 31))], verbose_name='first day')),
                ('last', models.DateField(blank=True, validators=[django.core.validators.MinValueValidator(datetime.date(1900, 1, 1)), django.core.validators.MaxValueValidator(datetime.date(2999, 12, 31))], verbose_name='last day')),
                ('note', models.CharField(blank=True, max_length=200, verbose_name='note')),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='excuses', to='enrollment.person')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='InactiveStretch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('since', models.DateTimeField()),
                ('until', models.DateTimeField()),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='inactive_stretches', to='enrollment.person')),
            ],
        ),
        migrations.CreateModel(
            name='Joining',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('group', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='joinings', to='enrollment.group')),
                ('person', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='joinings', to='enrollment.person')),
            ],
        ),
        migrations.CreateModel(
            name='Schedule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('weekdays', models.JSONField(default=list)),
                ('start', models.TimeField(blank=True, null=True, verbose_name='start time')),
                ('grace_minutes', models.PositiveSmallIntegerField(default=5, validators=[django.core.validators.MaxValueValidator(720)], verbose_name='grace period (minutes)')),
                ('since', models.DateField(validators=[django.core.validators.MinValueValidator(datetime.date(1900, 1, 1)), django.core.validators.MaxValueValidator(datetime.date(2999, 12, 31))], verbose_name='applies from')),
                ('group', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='schedules', to='enrollment.group')),
            ],
        ),
        migrations.CreateModel(
            name='CheckIn',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('direction', models.CharField(choices=[('in', 'In'), ('out', 'Out')], max_length=3)),
                ('at', models.DateTimeField(db_index=True)),
                ('how', models.CharField(choices=[('face', 'Face'), ('pin', 'PIN'), ('manual', 'Manual')], max_length=8)),
                ('made_by', models.CharField(max_length=200)),
                ('reason', models.CharField(blank=True, max_length=500)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('voided_at', models.DateTimeField(null=True)),
                ('voided_by', models.CharField(blank=True, max_length=200)),
                ('void_reason', models.CharField(blank=True, max_length=500)),
                ('gap', models.DurationField(default=datetime.timedelta(days=30))),
                ('person', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='check_ins', to='enrollment.person')),
                ('replaces', models.OneToOneField(null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='replacement', to='attendance.checkin')),
            ],
            options={
                'indexes': [models.Index(fields=['person', 'at', 'direction', 'voided_at'], name='check_in_of_person'), models.Index(condition=models.Q(('voided_at', None)), fields=['gap', 'at'], name='check_in_gap')],
            },
        ),
    ]
